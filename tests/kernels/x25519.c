/* Most probes work through `argument` records in their buffer, in place. */
#include "x25519/x25519.h"
#include "probe/probe.h"
#include "x25519/field.h"

static base_table table, peer_tables[2];

typedef struct {
  uint8_t scalar[32], point[32];
  uint8_t public_key[32], shared[32], tabulated_shared[32], is_tabulated[32];
} exchange;

/* Makes each product in a call of its own. */
PROBE(exchanges) {
  static const uint8_t zero[32];
  base_table_fill(&table);
  for (exchange *e = (exchange *)buffer; argument--; e++) {
    x25519_precompute(peer_tables, e->point);
    e->is_tabulated[0] = peer_tables->filled;
    x25519_job jobs[3] = {
        {.scalar = e->scalar, .table = &table, .result = e->public_key},
        {.scalar = e->scalar, .point = e->point, .result = e->shared},
        {.scalar = e->scalar,
         .point = e->point,
         .table = peer_tables,
         .result = e->tabulated_shared},
    };
    for (x25519_job *job = jobs; job < jobs + 3; job++) {
      x25519_run(job, 1);
      CHECK(job->is_zero == !bytes_differ(job->result, zero, 32));
    }
    CHECK(jobs[1].is_zero == !x25519_has_large_order(e->point));
  }
  return 0;
}

typedef enum { BY_LADDER, BY_BASE_TABLE, BY_PEER_TABLE } method;

typedef struct {
  uint8_t scalar[32], point[32];
  uint8_t method, is_last_of_group, unused[30];
  uint8_t result[32], is_zero[32];
} member;

/* A group has at most two members that go by a peer's table. */
PROBE(groups) {
  base_table_fill(&table);
  x25519_job jobs[X25519_MAX_JOBS];
  size_t count = 0, peers = 0;
  for (member *m = (member *)buffer; argument--; m++) {
    x25519_job *job = &jobs[count++];
    *job = (x25519_job){.scalar = m->scalar, .point = m->point, .result = m->result};
    if (m->method == BY_BASE_TABLE) {
      job->table = &table;
    } else if (m->method == BY_PEER_TABLE) {
      x25519_precompute(&peer_tables[peers], m->point);
      job->table = &peer_tables[peers++];
    }
    if (m->is_last_of_group) {
      x25519_run(jobs, count);
      for (size_t i = 0; i < count; i++) {
        (m + 1 - count + i)->is_zero[0] = jobs[i].is_zero;
      }
      count = peers = 0;
    }
  }
  return 0;
}

PROBE(inverses) {
  for (uint32_t i = 0; i < argument; i++) {
    fraction f = {.x = {{1}}};
    copy_bytes(&f.z, buffer + 32 * i, 32);
    field_divide(&f, 1);
    copy_bytes(buffer + 32 * i, &f.x, 32);
  }
  return 0;
}

typedef struct {
  uint8_t a[32], b[32];
  uint8_t encoded_a[32], product[32], square[32];
} operands;

static void encode(uint8_t out[32], const field_element *a, size_t lane) {
  number x;
  field_encode(&x, a, lane);
  copy_bytes(out, &x, 32);
}

/* Gives a, (a + b) (a - b) and (a - b)^2. Each record takes the next lane. */
PROBE(products) {
  for (operands *record = (operands *)buffer; argument--; record++) {
    size_t lane = argument % LANES64;
    number numbers[2] = {0};
    field_element a, b;
    field_factor sum, difference;
    copy_bytes(&numbers[0], record->a, 32);
    copy_bytes(&numbers[1], record->b, 32);
    field_decode(&a, &numbers[0], 0);
    field_decode(&b, &numbers[1], 0);
    encode(record->encoded_a, &a, lane);
    field_add_subtract(&sum, &difference, &a, &b);
    field_multiply(&a, &sum, &difference);
    field_square(&b, &difference);
    encode(record->product, &a, lane);
    encode(record->square, &b, lane);
  }
  return 0;
}

/* RFC 7748, 5.2: `argument` times, (k, u) becomes (X25519(k, u), k). */
PROBE(iterate) {
  uint8_t *k = buffer, *u = buffer + 32, next[32];
  while (argument--) {
    x25519_run(&(x25519_job){.scalar = k, .point = u, .result = next}, 1);
    copy_bytes(u, k, 32);
    copy_bytes(k, next, 32);
  }
  return 0;
}

#if defined(__x86_64__)
static uint32_t exchange_control_word(uint32_t next) {
  uint32_t before;
  __asm__ volatile("stmxcsr %0\n\tldmxcsr %1" : "=m"(before) : "m"(next) : "memory");
  return before;
}
#else
/* Only x86 computes in doubles under settings that a host can change. */
static uint32_t exchange_control_word(uint32_t next) {
  return next;
}
#endif

/* Runs one exchange with `argument` in MXCSR, which must come back as it was. */
PROBE(exchange_under_control_word) {
  uint32_t usual = exchange_control_word(argument);
  int line = exchanges(buffer, 1);
  CHECK(exchange_control_word(usual) == argument);
  return line;
}

#define PAINT 0xa5
#define PAINTED_BYTES (2 * X25519_GROUP_STACK_BYTES)

/* Returns the lowest address of a painted area that the caller's next frames will overlay. */
static NOINLINE uintptr_t paint_stack(void) {
  volatile uint8_t area[PAINTED_BYTES];
  for (size_t i = 0; i < sizeof area; i++) {
    area[i] = PAINT;
  }
  return (uintptr_t)opaque64((int64_t)(uintptr_t)area);
}

/* With `argument` jobs, the deepest function reaches into the stated bound, and not past it. */
PROBE(stack_bound) {
  static const uint8_t base[32] = {9};
  static x25519_job jobs[X25519_MAX_JOBS];
  for (size_t i = 0; i < argument; i++) {
    jobs[i] = (x25519_job){.scalar = base, .point = base, .result = buffer};
  }
  jobs[0].table = &table;
  const volatile uint8_t *area = (const uint8_t *)paint_stack();
  base_table_fill(&table);
  x25519_run(jobs, argument);
  size_t untouched = 0;
  while (untouched < PAINTED_BYTES && area[untouched] == PAINT) {
    untouched++;
  }
  size_t bound = argument > 2 ? X25519_GROUP_STACK_BYTES : X25519_STACK_BYTES;
  CHECK(PAINTED_BYTES - untouched > bound / 8);
  CHECK(PAINTED_BYTES - untouched <= bound);
  return 0;
}
