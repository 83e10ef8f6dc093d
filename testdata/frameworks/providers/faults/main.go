// This program shows which tools the ADK refuses. A provider's SDK sends whatever it is given.
package main

import (
	"fmt"
	"log"
	"os"

	"google.golang.org/adk/v2/agent"
	"google.golang.org/adk/v2/tool/functiontool"
)

func main() {
	cases := map[string]error{
		"object": define[struct{ V int }]("object"), "pointer": define[*struct{ V int }]("pointer"), "map": define[map[string]int]("map"),
		"text": define[string]("text"), "list": define[[]int]("list"), "anything": define[any]("anything"),
	}
	if len(os.Args) == 1 {
		for name := range cases {
			fmt.Println(name)
		}
	} else if err := cases[os.Args[1]]; err != nil {
		log.Fatal(err)
	}
}

func define[In any](name string) error {
	_, err := functiontool.New(functiontool.Config{Name: name}, func(agent.Context, In) (int, error) { return 0, nil })
	return err
}
