//go:build unix

package cli_test

import (
	"context"
	"io"
	"net"
	"sync"
	"testing"

	"streetcut/pipeline/testenv/sure"
)

// relay stands between clients and a server, so that a test can take the server away.
type relay struct {
	addr string

	mu   sync.Mutex
	up   context.Context // ends when the relay is cut
	drop context.CancelFunc
}

func newRelay(t *testing.T, network, server string) *relay {
	listener := sure.Get(net.Listen("tcp", "127.0.0.1:0"))
	r := &relay{addr: listener.Addr().String()}
	r.mend()
	t.Cleanup(func() { _ = listener.Close(); r.cut() })
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go r.carry(client, network, server)
		}
	}()
	return r
}

func (r *relay) carry(client net.Conn, network, address string) {
	defer func() { _ = client.Close() }()
	r.mu.Lock()
	ctx, closed := context.WithCancel(r.up)
	r.mu.Unlock()
	defer closed()
	server, err := new(net.Dialer).DialContext(ctx, network, address)
	if err != nil {
		return
	}
	defer func() { _ = server.Close() }()
	go func() { _, _ = io.Copy(server, client); closed() }()
	go func() { _, _ = io.Copy(client, server); closed() }()
	<-ctx.Done()
}

// cut breaks every connection, and new ones too until mend.
func (r *relay) cut() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.drop()
}

func (r *relay) mend() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.up, r.drop = context.WithCancel(context.Background())
}
