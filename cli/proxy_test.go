//go:build unix

package cli_test

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"streetcut/pipeline/testenv"
	"streetcut/pipeline/testenv/sure"
)

func freeAddress() string {
	listener := sure.Get(net.Listen("tcp", "127.0.0.1:0"))
	defer func() { _ = listener.Close() }()
	return listener.Addr().String()
}

// nginx runs the manual's TLS proxy, which passes on no Host header. It returns what trusts it.
func nginx(t *testing.T, public, private string) *tls.Config {
	program, err := exec.LookPath("nginx")
	if err != nil {
		testenv.Missing(t, "install nginx")
	}
	lender := httptest.NewTLSServer(nil) // of its certificate for 127.0.0.1
	lender.Close()
	dir, own := t.TempDir(), lender.TLS.Certificates[0]
	keys := pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: sure.Get(x509.MarshalPKCS8PrivateKey(own.PrivateKey))})
	keys = append(keys, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: own.Certificate[0]})...)
	check(t, os.WriteFile(filepath.Join(dir, "keys.pem"), keys, 0o600))
	check(t, os.WriteFile(filepath.Join(dir, "nginx.conf"), fmt.Appendf(nil, `daemon off; master_process off; pid pid; events {}
		http { access_log off;
			client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
			server { listen %s ssl; ssl_certificate keys.pem; ssl_certificate_key keys.pem;
				location / { proxy_pass http://%s; proxy_http_version 1.1; client_max_body_size 0; proxy_request_buffering off;
					proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection upgrade; } } }`, public, private), 0o600))
	proxy := exec.CommandContext(t.Context(), program, "-p", dir, "-c", "nginx.conf", "-e", "log")
	check(t, proxy.Start())
	t.Cleanup(func() { _ = proxy.Wait() })
	return lender.Client().Transport.(*http.Transport).TLSClientConfig
}

func TestBehindATLSProxy(t *testing.T) {
	public, private := freeAddress(), freeAddress()
	trust, origin := nginx(t, public, private), "https://"+public
	link := command(t, t.TempDir(), "serve", "--addr", private, "--public-url", origin).listening().url
	browser := &http.Client{Jar: sure.Get(cookiejar.New(nil)), Transport: &http.Transport{TLSClientConfig: trust}}
	status := func(address string) int {
		response, err := browser.Get(address)
		if err != nil {
			return 0
		}
		check(t, response.Body.Close())
		return response.StatusCode
	}
	eventually(t, "the proxy", 20*time.Millisecond, func() bool { return status(origin+"/healthz") == http.StatusOK })
	if got := []int{status(origin + "/photos"), status("http://" + private), status(link), status(origin + "/photos")}; fmt.Sprint(got) != "[401 401 200 200]" {
		t.Errorf("without the token, around the proxy, by the link and after it: %v", got)
	}
	dialer := websocket.Dialer{Jar: browser.Jar, TLSClientConfig: trust}
	for from, want := range map[string]int{origin: http.StatusSwitchingProtocols, "https://other.example": http.StatusForbidden} {
		conn, response, err := dialer.Dial("wss://"+public+"/api/v1/runs/none/events", http.Header{"Origin": {from}})
		if response == nil || response.StatusCode != want {
			t.Fatalf("a socket from %s: %v, %v", from, response, err)
		}
		if check(t, response.Body.Close()); conn != nil {
			check(t, conn.Close())
		}
	}
}
