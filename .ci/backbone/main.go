// Command backbone downloads the weights of the backbone and of Segment Anything into the folder that it is given.
package main

import (
	"context"
	"log"
	"os"

	"streetcut/data/hub"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: backbone DIR")
	}
	for _, weights := range []hub.Weights{hub.Backbone, hub.SAM} {
		if _, err := weights.In(context.Background(), os.Args[1], nil); err != nil {
			log.Fatal(err)
		}
	}
}
