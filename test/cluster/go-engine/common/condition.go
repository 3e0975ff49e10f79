// Package common has the shape and the type names of Crossplane's condition, which templates can see.
package common

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Named types, as in Crossplane: sprig's string functions refuse them.
type (
	ConditionType   string
	ConditionReason string
)

type Condition struct {
	Type               ConditionType          `json:"type"`
	Status             metav1.ConditionStatus `json:"status"`
	LastTransitionTime metav1.Time            `json:"lastTransitionTime"`
	Reason             ConditionReason        `json:"reason"`
	Message            string                 `json:"message,omitempty"`
	ObservedGeneration int64                  `json:"observedGeneration,omitempty"`
}
