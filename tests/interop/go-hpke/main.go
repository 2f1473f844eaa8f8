// Answers the requests of ../hpke-peers.ts with crypto/hpke.
package main

import (
	"crypto/hpke"
	"encoding/json"
	"fmt"
	"os"
)

type request struct {
	Op                             string
	Kem, Kdf, Aead                 uint16
	PublicKey, SecretKey, Ikm      []byte
	Info, Aad, Enc, Context, Input []byte
	Messages                       [][]byte
	Length                         int
}

type answer struct {
	Output   []byte   `json:"output"`
	Enc      []byte   `json:"enc"`
	Exported []byte   `json:"exported"`
	Messages [][]byte `json:"messages"`
}

func must[T any](value T, err error) T {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	return value
}

func (r request) secretKey(kem hpke.KEM) hpke.PrivateKey {
	if r.SecretKey != nil {
		return must(kem.NewPrivateKey(r.SecretKey))
	}
	return must(kem.DeriveKeyPair(r.Ikm))
}

func (r request) run() answer {
	kem, kdf, aead := must(hpke.NewKEM(r.Kem)), must(hpke.NewKDF(r.Kdf)), must(hpke.NewAEAD(r.Aead))
	a := answer{Messages: [][]byte{}}
	switch r.Op {
	case "seal":
		a.Output = must(hpke.Seal(must(kem.NewPublicKey(r.PublicKey)), kdf, aead, r.Info, r.Input))
	case "open":
		a.Output = must(hpke.Open(r.secretKey(kem), kdf, aead, r.Info, r.Input))
	case "send":
		enc, sender, err := hpke.NewSender(must(kem.NewPublicKey(r.PublicKey)), kdf, aead, r.Info)
		a.Enc = must(enc, err)
		for _, message := range r.Messages {
			a.Messages = append(a.Messages, must(sender.Seal(r.Aad, message)))
		}
		a.Exported = must(sender.Export(string(r.Context), r.Length))
	case "receive":
		recipient := must(hpke.NewRecipient(r.Enc, r.secretKey(kem), kdf, aead, r.Info))
		for _, message := range r.Messages {
			a.Messages = append(a.Messages, must(recipient.Open(r.Aad, message)))
		}
		a.Exported = must(recipient.Export(string(r.Context), r.Length))
	}
	return a
}

func main() {
	var requests []request
	must(0, json.NewDecoder(os.Stdin).Decode(&requests))
	var answers []answer
	for _, r := range requests {
		answers = append(answers, r.run())
	}
	must(0, json.NewEncoder(os.Stdout).Encode(answers))
}
