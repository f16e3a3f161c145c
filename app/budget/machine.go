package budget

import "github.com/KimMachineGun/automemlimit/memlimit"

// Default returns two thirds of the memory that the machine, a container and ulimit leave to the process.
// The rest is for the backbone, for garbage, and for other programs.
func Default() int64 {
	least := processLimit()
	for _, limit := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup} {
		if bytes, err := limit(); err == nil {
			least = min(least, bytes)
		}
	}
	return int64(least / 3 * 2)
}
