package handlers

import (
	"context"
	"net/http"
	"time"

	"streetcut/pipeline/fault"

	"github.com/gorilla/websocket"
)

const (
	maxSockets   = 256
	writeTimeout = 30 * time.Second
	pingEvery    = 20 * time.Second // as proxies close a socket that is silent for a minute
)

var openSockets = make(chan struct{}, maxSockets)

// socket sends messages to one client. Only one goroutine may use it at a time.
type socket struct{ conn *websocket.Conn }

func (s socket) sendJSON(value any) error {
	_ = s.conn.SetWriteDeadline(time.Now().Add(writeTimeout)) // it never fails
	return s.conn.WriteJSON(value)
}

func (s socket) sendBinary(data []byte) error {
	_ = s.conn.SetWriteDeadline(time.Now().Add(writeTimeout))
	return s.conn.WriteMessage(websocket.BinaryMessage, data)
}

// ping may run beside the other methods.
func (s socket) ping(ctx context.Context) {
	for ticks := time.Tick(pingEvery); ; {
		select {
		case <-ticks:
			_ = s.conn.WriteControl(websocket.PingMessage, nil, time.Now().Add(writeTimeout)) // the reader finds a broken connection
		case <-ctx.Done():
			return
		}
	}
}

// serveSocket upgrades a request and runs send, whose context ends when the
// client leaves. An error from send becomes the last message, {"error", "status"}, as browsers show
// scripts nothing of a failed handshake.
func serveSocket(w http.ResponseWriter, r *http.Request, send func(context.Context, socket) error) error {
	select {
	case openSockets <- struct{}{}:
		defer func() { <-openSockets }()
	default:
		return fault.Unavailable.Errorf("the limit of %d open sockets is reached", maxSockets)
	}
	upgrader := websocket.Upgrader{Error: func(w http.ResponseWriter, r *http.Request, status int, reason error) {
		Refuse(w, r, status, reason.Error())
	}}
	upgrader.CheckOrigin = func(*http.Request) bool { return true } // package web has, and it knows of any proxy
	conn, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		return nil // it has been answered, unless the connection broke
	}
	defer func() { _ = conn.Close() }()

	ctx, leave := context.WithCancel(r.Context())
	defer leave()
	conn.SetReadLimit(1 << 10)
	go func() {
		defer leave()
		for {
			if _, _, err := conn.NextReader(); err != nil {
				return
			}
		}
	}()

	s := socket{conn}
	go s.ping(ctx)
	err = send(ctx, s)
	if ctx.Err() != nil || err != nil && s.sendJSON(failureOf(r, err)) != nil {
		return nil
	}
	// Closing before the client has answered could reset the connection and lose the last messages.
	if conn.WriteControl(websocket.CloseMessage, websocket.FormatCloseMessage(websocket.CloseNormalClosure, ""), time.Now().Add(writeTimeout)) == nil {
		select {
		case <-ctx.Done():
		case <-time.After(writeTimeout):
		}
	}
	return nil
}
