package web

import (
	"cmp"
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"

	"streetcut/handlers"
)

// Access says who may use the server. The zero value is that of a server on loopback.
type Access struct {
	// Token must come with every request. Without one, requests must be addressed to loopback,
	// which keeps out a foreign page whose name has been pointed at this machine.
	Token string
	// Public is the address of a proxy before the server, if there is one.
	Public *url.URL
}

// NewAccess returns the access for a TCP listener's address, with a new token unless it is on
// loopback and has no public address, and the link to print.
func NewAccess(listener net.Addr, public *url.URL) (_ Access, link string) {
	addr, token := listener.(*net.TCPAddr), rand.Text()
	if public != nil {
		return Access{token, public}, public.Scheme + "://" + public.Host + "/?token=" + token
	}
	if addr.IP.IsLoopback() {
		return Access{}, "http://" + addr.String() + "/"
	}
	host := addr.IP.String()
	if addr.IP.IsUnspecified() {
		name, _ := os.Hostname()
		host = cmp.Or(name, "localhost")
	}
	return Access{Token: token}, "http://" + net.JoinHostPort(host, strconv.Itoa(addr.Port)) + "/?token=" + token
}

func (a Access) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if status, reason := a.refusal(r); status != 0 {
			handlers.Refuse(w, r, status, reason)
			return
		}
		query := r.URL.Query()
		if !a.isToken(query.Get("token")) {
			next.ServeHTTP(w, r)
			return
		}
		secure := a.Public != nil && a.Public.Scheme == "https"
		http.SetCookie(w, &http.Cookie{Name: cookieName(r), Value: a.Token, Path: "/", HttpOnly: true, Secure: secure, SameSite: http.SameSiteLaxMode})
		query.Del("token")
		r.URL.RawQuery = query.Encode()
		if isPage(r) { // takes the token out of the address bar
			http.Redirect(w, r, r.URL.RequestURI(), http.StatusSeeOther)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// refusal returns the status 0 for a request that may come in.
func (a Access) refusal(r *http.Request) (status int, reason string) {
	if a.isForeign(r) {
		return http.StatusForbidden, "pages of other sites may not use this server"
	}
	if a.Token == "" {
		if name := addressee(r).Hostname(); !strings.EqualFold(name, "localhost") && !net.ParseIP(name).IsLoopback() {
			return http.StatusForbidden, fmt.Sprintf("this server answers only to localhost and loopback addresses, not to %q; behind a proxy, start it with --public-url", r.Host)
		}
		return 0, ""
	}
	cookie, err := r.Cookie(cookieName(r))
	scheme, bearer, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if err == nil && a.isToken(cookie.Value) || a.isToken(r.URL.Query().Get("token")) ||
		strings.EqualFold(scheme, "bearer") && a.isToken(strings.TrimSpace(bearer)) || a.isToken(scheme) {
		return 0, ""
	}
	return http.StatusUnauthorized, "this server needs its token: use the link that it printed when it started"
}

func (a Access) isToken(text string) bool {
	return a.Token != "" && subtle.ConstantTimeCompare([]byte(text), []byte(a.Token)) == 1
}

// isForeign lets another site do nothing but link to a page.
func (a Access) isForeign(r *http.Request) bool {
	site, origin := r.Header.Get("Sec-Fetch-Site"), r.Header.Get("Origin")
	if site == "" && origin != "" { // sockets, and plain HTTP off loopback
		from, err := url.Parse(origin)
		return err != nil || !strings.EqualFold(from.Host, r.Host) && (a.Public == nil || !sameOrigin(from, a.Public))
	}
	return (site == "cross-site" || site == "same-site") && (!isPage(r) || r.Header.Get("Sec-Fetch-Dest") != "document")
}

func sameOrigin(a, b *url.URL) bool {
	port := func(u *url.URL) string {
		return cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme])
	}
	return a.Scheme == b.Scheme && strings.EqualFold(a.Hostname(), b.Hostname()) && port(a) == port(b)
}

func isPage(r *http.Request) bool {
	return r.Method == http.MethodGet && !strings.HasPrefix(r.URL.Path, "/api/")
}

func addressee(r *http.Request) *url.URL { return &url.URL{Host: r.Host} }

// cookieName has the port in it because the servers of one host share their cookies.
func cookieName(r *http.Request) string { return "streetcut-" + addressee(r).Port() }
