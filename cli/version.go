package cli

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"streetcut/pipeline/simd"
)

type versionCommand struct{}

func (*versionCommand) Help() string { return "Example:\n  streetcut version --kernels avx2" }

func (*versionCommand) Run(a *invocation) error {
	version := "unknown"
	if build, ok := debug.ReadBuildInfo(); ok {
		version = build.Main.Version
	}
	_, err := fmt.Fprintf(a.stdout, "streetcut %s, %s, %s/%s\nkernels: %s (this processor runs %s)\nbackbone precision: %s\nthreads: %d\n",
		version, runtime.Version(), runtime.GOOS, runtime.GOARCH,
		simd.Active(), strings.Join(simd.Variants(), ", "), a.engine.Home.Precision, simd.Threads())
	return err
}
