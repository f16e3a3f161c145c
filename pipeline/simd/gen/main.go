// Command gen writes the assembly of package simd. Every kernel is described once, over the vector
// operations of vector.go, and emitted for AVX-512, for AVX2 and, through package neon, for NEON.
// Run it with `go generate ./...`.
package main

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"log"
	"os"
	"regexp"
	"strings"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"

	"streetcut/pipeline/simd/gen/neon"
)

func main() {
	pkg := loadSignatures("../kernels.go")
	for _, isa := range []struct {
		name  string
		lanes int
	}{{"AVX512", 16}, {"AVX2", 8}, {"NEON", 4}} {
		g := &gen{Context: build.NewContext(), isa: isa.name, lanes: isa.lanes, pkg: pkg}
		g.products()
		g.elementwise()
		g.formats()
		g.transposes()
		g.planes()
		g.lattice()
		g.write()
	}
}

func check[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

func loadSignatures(path string) *types.Package {
	files := token.NewFileSet()
	file := check(parser.ParseFile(files, path, nil, 0))
	return check(new(types.Config).Check("simd", files, []*ast.File{file}, nil))
}

// kernel emits the function for one field of the kernels struct.
func (g *gen) kernel(name string, body func()) {
	field, _, _ := types.LookupFieldOrMethod(g.pkg.Scope().Lookup("kernels").Type(), false, g.pkg, name)
	g.Function(name + g.isa)
	g.Attributes(attr.NOSPLIT)
	g.Signature(gotypes.NewSignature(g.pkg, field.Type().(*types.Signature)))
	g.names = append(g.names, name)
	g.labels, g.group = 0, g.widest()
	body()
	if !g.neon() {
		g.VZEROUPPER()
	}
	g.RET()
}

// needsAVX512 matches the registers that AVX2 lacks; avo would hand them out without a word.
var needsAVX512 = regexp.MustCompile(`\b([XY](1[6-9]|[23]\d)|[ZK]\d+)\b`)

// write saves the assembly, and a Go file that declares it and fills a kernels struct.
func (g *gen) write() {
	file := check(g.Result())
	if err := pass.Compile.Execute(file); err != nil {
		log.Fatal(err)
	}
	config := printer.Config{Name: "gen", Pkg: "simd"}
	asm, arch := check(printer.NewGoAsm(config).Print(file)), "amd64"
	if g.neon() {
		asm, arch = neon.Print(file), "arm64"
	} else if at := needsAVX512.FindIndex(asm); !g.wide() && at != nil {
		log.Fatalf("out of AVX2 registers in %.40s", asm[bytes.LastIndex(asm[:at[0]], []byte("TEXT")):])
	}
	stubs := bytes.NewBuffer(check(printer.NewStubs(config).Print(file)))
	fmt.Fprintf(stubs, "\nvar kernels%s = kernels{\n", g.isa)
	for _, name := range g.names {
		fmt.Fprintf(stubs, "%s: %s%s,\n", name, name, g.isa)
	}
	stubs.WriteString("}\n")
	base := "../gen_" + strings.ToLower(g.isa) + "_" + arch
	check(0, os.WriteFile(base+".s", asm, 0o644))
	check(0, os.WriteFile(base+".go", check(format.Source(stubs.Bytes())), 0o644))
}
