// Command backbone downloads the backbone's weights into the folder that it is given.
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
	if _, err := hub.Backbone(context.Background(), os.Args[1], nil); err != nil {
		log.Fatal(err)
	}
}
