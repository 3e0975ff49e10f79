package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand"
	"strings"
	"text/template"

	"airframe.test/go-engine/common"
	"github.com/Masterminds/sprig/v3"
	"gopkg.in/yaml.v3"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	k8sjson "k8s.io/apimachinery/pkg/util/json"
)

const maxIncludeDepth = 1000

// copyAt reads the first of the paths that leads to a T. The function's helpers copy through JSON too.
func copyAt[T any](root map[string]any, paths ...[]string) T {
	for _, path := range paths {
		var copied T
		value, found, _ := unstructured.NestedFieldNoCopy(root, path...)
		if text, err := json.Marshal(value); found && err == nil && k8sjson.Unmarshal(text, &copied) == nil {
			return copied
		}
	}
	var none T
	return none
}

func path(steps ...string) []string { return steps }

// functions is sprig without the environment, and our stand-ins for the function's own helpers.
func functions(root *template.Template) template.FuncMap {
	all := sprig.TxtFuncMap()
	delete(all, "env")
	delete(all, "expandenv")
	// No test may reach the network.
	all["getHostByName"] = func(string) (string, error) { return "", fmt.Errorf("no DNS in tests") }
	depth := 0
	maps.Copy(all, template.FuncMap{
		"include": func(name string, data any) (string, error) {
			if depth++; depth > maxIncludeDepth {
				return "", fmt.Errorf("%s is included too deeply", name)
			}
			defer func() { depth-- }()
			var text strings.Builder
			err := root.ExecuteTemplate(&text, name, data)
			return text.String(), err
		},
		"toYaml": func(value any) (string, error) {
			text, err := yaml.Marshal(value)
			return string(text), err
		},
		"fromYaml": func(text string) (value any, err error) {
			err = yaml.Unmarshal([]byte(text), &value)
			return value, err
		},
		"randomChoice": func(among ...string) string { return among[rand.Intn(len(among))] },
		"setResourceNameAnnotation": func(key string) string {
			return "gotemplating.fn.crossplane.io/composition-resource-name: " + key
		},
		"getResourceCondition": func(wanted string, from map[string]any) common.Condition {
			type status struct {
				Conditions []common.Condition `json:"conditions"`
			}
			for _, condition := range copyAt[status](from, path("resource", "status"), path("status")).Conditions {
				if string(condition.Type) == wanted {
					return condition
				}
			}
			return common.Condition{Type: common.ConditionType(wanted), Status: metav1.ConditionUnknown}
		},
		"getCompositeResource": func(request map[string]any) map[string]any {
			return copyAt[map[string]any](request, path("observed", "composite", "resource"))
		},
		"getComposedResource": func(request map[string]any, key string) map[string]any {
			return copyAt[map[string]any](request, path("observed", "resources", key, "resource"))
		},
		"getExtraResources": func(request map[string]any, name string) []any {
			return copyAt[[]any](request, path("requiredResources", name, "items"), path("extraResources", name, "items"))
		},
		"getExtraResourcesFromContext": func(request map[string]any, name string) []any {
			return copyAt[[]any](request, path("context", "apiextensions.crossplane.io/extra-resources", name, "items"))
		},
		"getCredentialData": func(request map[string]any, name string) map[string][]byte {
			return copyAt[map[string][]byte](request, path("credentials", name, "credentialData", "data"))
		},
	})
	return all
}
