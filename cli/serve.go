package cli

// serverCommands are the commands that use the store.
type serverCommands struct{}
