// Package storetest gives tests a Postgres database.
package storetest

import (
	"crypto/rand"
	"database/sql"
	"net/url"
	"strings"
	"testing"

	_ "github.com/jackc/pgx/v5/stdlib" // the driver "pgx"

	"streetcut/pipeline/testenv"
)

// Postgres returns the URL of an empty schema, which lasts for the test, in the database that
// STREETCUT_TEST_POSTGRES names.
func Postgres(t testing.TB) string {
	t.Helper()
	given := testenv.Getenv(t, "STREETCUT_TEST_POSTGRES", "the postgres:// URL of a database that tests may write to")
	address, err := url.Parse(given)
	if err != nil {
		t.Fatal(err)
	}
	db, err := sql.Open("pgx", given)
	if err != nil {
		t.Fatal(err)
	}
	schema := "test_" + strings.ToLower(rand.Text())
	if _, err := db.Exec("CREATE SCHEMA " + schema); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if _, err := db.Exec("DROP SCHEMA " + schema + " CASCADE"); err != nil {
			t.Error(err)
		}
		_ = db.Close()
	})
	query := address.Query()
	query.Set("search_path", schema)
	address.RawQuery = query.Encode()
	return address.String()
}
