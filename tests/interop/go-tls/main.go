// Go's TLS, with X25519MLKEM768 alone, and cert.pem and key.pem from the folder in the first argument.
// Given an address too, it prints what that server says. Otherwise it prints a port, and tells one
// client which group was agreed.
package main

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func main() {
	folder := os.Args[1]
	pair := must(tls.LoadX509KeyPair(filepath.Join(folder, "cert.pem"), filepath.Join(folder, "key.pem")))
	config := &tls.Config{
		Certificates:     []tls.Certificate{pair},
		RootCAs:          x509.NewCertPool(),
		CurvePreferences: []tls.CurveID{tls.X25519MLKEM768},
	}
	config.RootCAs.AddCert(pair.Leaf)

	if len(os.Args) > 2 {
		connection := must(tls.Dial("tcp", os.Args[2], config))
		fmt.Printf("%s over %s", must(io.ReadAll(connection)), connection.ConnectionState().CurveID)
		return
	}
	listener := must(tls.Listen("tcp", "127.0.0.1:0", config))
	fmt.Println(listener.Addr().(*net.TCPAddr).Port)
	connection := must(listener.Accept()).(*tls.Conn)
	defer connection.Close()
	if err := connection.Handshake(); err != nil {
		panic(err)
	}
	fmt.Fprint(connection, connection.ConnectionState().CurveID)
}
