//go:build unix

package cli_test

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"streetcut/app/evaluations"
	"streetcut/data/store"
	"streetcut/data/store/storetest"
	"streetcut/pipeline/testenv/sure"
)

// relayedPostgres returns the URL of a database whose restart is the cutting and mending of the relay.
func relayedPostgres(t *testing.T) (string, *relay) {
	direct := storetest.Postgres(t)
	config, address := sure.Get(pgconn.ParseConfig(direct)), sure.Get(url.Parse(direct))
	network, server := pgconn.NetworkAddress(config.Host, config.Port)
	r, query := newRelay(t, network, server), address.Query()
	query.Del("host")
	query.Del("port")
	address.Host, address.RawQuery = r.addr, query.Encode()
	return address.String(), r
}

func TestTwoWorkersAKillAndARestartOfPostgres(t *testing.T) {
	t.Parallel()
	database, postgres := relayedPostgres(t)
	want, home := unbrokenRun(t), trainingHome(t)
	workers := []*process{command(t, home, "worker", "--database", database, impatient), command(t, home, "worker", "--database", database, impatient)}
	for _, worker := range workers {
		check(t, worker.Start())
	}
	s := serve(t, home, "--database", database, "--no-jobs", "--dataset", streets())
	run := s.post("/runs", shortRun)
	s.reachesStep(run, 10)
	busy := slices.IndexFunc(workers, func(w *process) bool { return strings.Contains(w.log(), "kind=run") })
	workers[busy].kill()

	survivor := workers[1-busy]
	survivor.says(`"task started" kind=run`)
	postgres.cut()
	if status, body := s.try("GET", run, ""); status != http.StatusServiceUnavailable || !strings.Contains(string(body), "database is not available") {
		t.Errorf("without the database a call gets %d: %s", status, body)
	}
	survivor.says("task lost")
	postgres.mend()
	s.endsLike(run, want)

	s.hasPhotos(s.addZip("boats.zip", boatsZip(2, nil)), 2)
	evaluation := s.post("/evaluations", `{"dataset": "streets"}`)
	s.ends(evaluation, store.Done, "")
	if photos := parse[evaluations.Findings](s.get(evaluation + "/findings")).Photos; len(photos) != 3 {
		t.Errorf("%d photos were scored", len(photos))
	}
	if strings.Contains(s.log(), "task started") {
		t.Error("the server has taken a job")
	}
}
