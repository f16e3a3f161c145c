package cli

import (
	"os"

	"streetcut/app/child"
)

type childCommand struct {
	Memory uint64 `arg:"" help:"The inherited descriptor, or on Windows the handle, of the shared file."`
}

func (c *childCommand) Run(a *invocation) error {
	server := child.Server{Engine: a.engine, Memory: os.NewFile(uintptr(c.Memory), "the shared memory"), Progress: a.downloading}
	return server.Serve(a.ctx, os.Stdin, a.stdout)
}
