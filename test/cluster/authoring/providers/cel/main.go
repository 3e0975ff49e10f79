// Evaluates readiness queries as provider-kubernetes v1.2.1 does: with its version of cel-go, no extensions, and
// numbers as doubles. It reads a JSON list of {query, object} and prints a list of {ready, error}.
package main

import (
	"encoding/json"
	"errors"
	"log"
	"os"

	"github.com/google/cel-go/cel"
)

type question struct {
	Query  string
	Object map[string]any
}

type answer struct {
	Ready bool   `json:"ready"`
	Error string `json:"error,omitempty"`
}

func evaluate(environment *cel.Env, asked question) (bool, error) {
	checked, issues := environment.Compile(asked.Query)
	if issues.Err() != nil {
		return false, issues.Err()
	}
	if !checked.OutputType().IsExactType(cel.BoolType) {
		return false, errors.New("the query is not statically boolean")
	}
	program, err := environment.Program(checked)
	if err != nil {
		return false, err
	}
	result, _, err := program.Eval(map[string]any{"object": asked.Object})
	return err == nil && result.Value() == true, err
}

func main() {
	environment, err := cel.NewEnv(cel.Variable("object", cel.AnyType))
	if err != nil {
		log.Fatal(err)
	}
	var questions []question
	if err := json.NewDecoder(os.Stdin).Decode(&questions); err != nil {
		log.Fatal(err)
	}
	answers := make([]answer, len(questions))
	for at, asked := range questions {
		if answers[at].Ready, err = evaluate(environment, asked); err != nil {
			answers[at].Error = err.Error()
		}
	}
	if err := json.NewEncoder(os.Stdout).Encode(answers); err != nil {
		log.Fatal(err)
	}
}
