// Command go-engine runs templates on the libraries that function-go-templating v0.12.2 is built on.
// It reads one JSON job a line and answers each with one line.
package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"text/template"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	k8sjson "k8s.io/apimachinery/pkg/util/json"
	k8syaml "k8s.io/apimachinery/pkg/util/yaml"
)

// How far the function's decoder looks for a "{" before it settles on YAML.
const lookAhead = 1024

type job struct {
	Template string
	Request  json.RawMessage
	Options  []string
	Delims   struct{ Left, Right *string }
	// Text to decode, in place of a template to run.
	Decode *string
	// Asks for the names of the functions, in place of a template to run.
	ListFunctions bool
}

type answer struct {
	Output      *string           `json:"output,omitempty"`
	Error       string            `json:"error,omitempty"`
	Documents   *[]map[string]any `json:"documents,omitempty"`
	DecodeError string            `json:"decodeError,omitempty"`
	Functions   []string          `json:"functions,omitempty"`
}

func render(j job) (output string, err error) {
	// An unknown option panics.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	root := template.New("manifests")
	if j.Delims.Left != nil && j.Delims.Right != nil {
		root.Delims(*j.Delims.Left, *j.Delims.Right)
	}
	if _, err := root.Funcs(functions(root)).Option(j.Options...).Parse(j.Template); err != nil {
		return "", err
	}
	request := map[string]any{}
	if j.Request != nil {
		// This decoder makes whole numbers int64.
		if err := k8sjson.Unmarshal(j.Request, &request); err != nil {
			return "", err
		}
	}
	if required, ok := request["requiredResources"]; ok && request["extraResources"] == nil {
		request["extraResources"] = required
	}
	var text strings.Builder
	err = root.Execute(&text, request)
	return text.String(), err
}

func decode(text string) answer {
	documents := []map[string]any{}
	stream := k8syaml.NewYAMLOrJSONDecoder(strings.NewReader(text), lookAhead)
	for {
		document := &unstructured.Unstructured{}
		switch err := stream.Decode(&document); {
		case errors.Is(err, io.EOF):
			return answer{Documents: &documents}
		case err != nil:
			return answer{DecodeError: err.Error()}
		case document != nil:
			documents = append(documents, document.Object)
		}
	}
}

func run(j job) answer {
	if j.Decode != nil {
		return decode(*j.Decode)
	}
	if j.ListFunctions {
		var names []string
		for name := range functions(nil) {
			names = append(names, name)
		}
		return answer{Functions: names}
	}
	output, err := render(j)
	if err != nil {
		return answer{Error: err.Error()}
	}
	result := decode(output)
	result.Output = &output
	return result
}

func main() {
	// The function's image has no time zone.
	time.Local = time.UTC
	jobs, answers := json.NewDecoder(bufio.NewReader(os.Stdin)), json.NewEncoder(os.Stdout)
	for jobs.More() {
		var j job
		err := jobs.Decode(&j)
		if err == nil {
			err = answers.Encode(run(j))
		}
		if err != nil {
			fmt.Fprintln(os.Stderr, "go-engine:", err)
			os.Exit(1)
		}
	}
}
