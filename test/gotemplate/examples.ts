// The unit tests run these without Go, and the cluster tests confirm that Go gives the same.

export const EXAMPLE_DATA = {
  spec: {
    name: 'places',
    count: 3,
    ratio: 0.5,
    off: false,
    zero: 0,
    blank: '',
    nothing: null,
    tags: { b: '2', a: '1' },
  },
  numbers: [1000000, 21600000, 123456789012, 0.5],
  observed: {
    composite: { resource: { kind: 'Database' } },
    resources: {
      'a.b': {
        resource: { status: { conditions: [{ type: 'Ready', status: 'True', reason: 'Available' }] } },
        connectionDetails: { host: 'aGk=' },
      },
    },
  },
  requiredResources: { env: { items: [{ resource: { region: 'eu' } }] } },
  credentials: { cloud: { credentialData: { data: { user: 'YWRtaW4=' } } } },
};

/** A template and its output. */
export const EXAMPLES: [string, string][] = [
  ['a \r\n{{- .spec.name -}}\n\t b{{/* }} */}} {{-3}}', 'aplacesb -3'],
  ['{{ range $k, $v := .spec.tags }}{{ $k }}={{ $v }};{{ end }}', 'a=1;b=2;'],
  ['{{ range 9 }}{{ if eq . 1 }}{{ continue }}{{ else if eq . 3 }}{{ break }}{{ end }}{{ . }}{{ end }}', '02'],
  ['{{ (getComposedConnectionDetails . "a.b").host }} {{ getComposedConnectionDetails . "c" }}', 'aGk= map[]'],
  ['{{ getCredentialData . "cloud" }} {{ typeOf (getResourceCondition "Ready" .) }}', 'map[] v2.Condition'],
  ['{{ range .absent }}x{{ else }}none{{ end }}', 'none'],
  ['{{ with .spec.blank }}x{{ else with .spec.name }}{{ . }} {{ $.spec.count }}{{ end }}', 'places 3'],
  ['{{ $x := 1 }}{{ if true }}{{ $x = 2 }}{{ $x := 3 }}{{ end }}{{ $x }}', '2'],
  [
    '{{ define "t" }}<{{ . }}>{{ end }}{{ template "t" 1 }}{{ include "t" "a" | upper }}{{ block "b" 2 }}{{ . }}{{ end }}',
    '<1><A>2',
  ],
  [
    '{{ .absent.x.y }} {{ (.spec.nothing).x }} {{ printf "%v %s" .absent .absent }}',
    '<no value> <no value> <nil> %!s(<nil>)',
  ],
  ['{{ or .spec.off "x" (fail "lazy") }} {{ and .spec.zero (fail "lazy") }}', 'x 0'],
  [
    '{{ .constructor }} {{ hasKey . "toString" }} {{ set dict "__proto__" 1 | toJson }}',
    '<no value> false {"__proto__":1}',
  ],
  // false, 0 and "" are values to `eq nil`, and are not to `default`, `coalesce` and `merge`.
  [
    '{{ range list .spec.off .spec.zero .spec.blank }}{{ eq . nil }} {{ default "d" . }};{{ end }}',
    'false d;false d;false d;',
  ],
  [
    '{{ merge (dict "a" false "b" (dict "c" 1)) (dict "a" true "b" (dict "c" 2 "d" 3)) }}',
    'map[a:true b:map[c:1 d:3]]',
  ],
  [
    '{{ range .numbers }}{{ . }} {{ float64 . }} {{ mulf . 1 | toJson }};{{ end }}',
    '1000000 1e+06 1000000;21600000 2.16e+07 21600000;123456789012 1.23456789012e+11 123456789012;0.5 0.5 0.5;',
  ],
  [
    '{{ typeOf 3 }} {{ typeOf .spec.count }} {{ typeOf 3.0 }} {{ eq 3 .spec.count }} {{ has 3 (list .spec.count) }}',
    'int int64 float64 true false',
  ],
  [
    '{{ addf 0.1 0.2 }} {{ divf 2 3 }} {{ div 7 2 }} {{ add 1.9 "010" }} {{ add1 9223372036854775807 }}',
    '0.3 0.6666666666666667 3 9 -9223372036854775808',
  ],
  ['{{ printf "%05d|%-4s|%.2f|%q|%x|%d" 42 "é" 0.125 "a\\n" "hi" "s" }}', '00042|é   |0.12|"a\\n"|6869|%!d(string=s)'],
  ['{{ len "é😀" }} {{ trunc 3 "éé" | toJson }} {{ b64dec "/w==" | b64enc }}', '6 "é\\ufffd" /w=='],
  ['{{ printf "%v %#v" (index "a" 0) (index "a" 0) }}', '97 0x61'],
  ['{{ (getResourceCondition "Ready" .absent).Status | index | typeOf }}', 'v1.ConditionStatus'],
  ['{{ b64dec "a!" }}', 'illegal base64 data at input byte 1'],
  [
    '{{ dict "b" "<&>" "10" nil "9" (concat list) "\\U0001F600" 1 "\\uFFFD" 2 | toJson }}',
    '{"10":null,"9":null,"b":"\\u003c\\u0026\\u003e","\ufffd":2,"😀":1}',
  ],
  [
    '{{ dict "a10" "no" "a2" (list (dict "k" (list 1))) "t" "x\\ny" "d" "2031-04-05" "q" "a: b" | toYaml }}',
    'a2:\n    - k:\n        - 1\na10: "no"\nd: "2031-04-05"\nq: \'a: b\'\nt: |-\n    x\n    y\n',
  ],
  [
    '{{ range fromYaml "[1, 1.0, no, true, ~, 2031-04-05]" }}{{ typeOf . }} {{ end }}',
    'int float64 string bool <nil> time.Time ',
  ],
  [
    '{{ fromYaml "a: &a {k: 1, l: 2}\\nb: {l: 3, <<: *a}\\n---\\nc: 1" | toJson }}{{ fromYaml "# none" }}',
    '{"a":{"k":1,"l":2},"b":{"k":1,"l":3}}<no value>',
  ],
  ['{{ regexReplaceAll "[^a-z0-9]+" "a__b😀" "-" }} {{ regexReplaceAll "(?i)(a)x*" "bAc" "${1}$1x" }}', 'a-b- bAc'],
  [
    '{{ sha256sum "a" | trunc 8 }} {{ snakecase "HTTP2Server" }} {{ semverCompare "^1.2" "1.9.0" }}',
    'ca978112 http2_server true',
  ],
  [
    '{{ keys .spec.tags | sortAlpha | join "," }} {{ dig "tags" "c" "none" .spec }} {{ get .spec "c" | quote }}',
    'a,b none ""',
  ],
  [
    '{{ with getResourceCondition "Ready" (index .observed.resources "a.b") }}{{ .Reason }} {{ eq .Status "True" }}{{ end }}',
    'Available true',
  ],
  [
    '{{ getResourceCondition "Ready" .absent | toJson }}',
    '{"type":"Ready","status":"Unknown","lastTransitionTime":null,"reason":""}',
  ],
  [
    '{{ getResourceCondition "Ready" .absent | toYaml }}',
    'type: Ready\nstatus: Unknown\nlasttransitiontime: "0001-01-01T00:00:00Z"\nreason: ""\nmessage: ""\nobservedgeneration: 0\n',
  ],
  [
    '{{ (getCompositeResource .).kind }} {{ getComposedResource . "a.b" | len }} {{ getComposedResource . "c" | toJson }}',
    'Database 1 null',
  ],
  [
    '{{ (getExtraResources . "env" | first).resource.region }} {{ (getCredentialData (pick . "credentials") "cloud").user | toString }}',
    'eu admin',
  ],
  ['{{ setResourceNameAnnotation "a" }}', 'gotemplating.fn.crossplane.io/composition-resource-name: a'],
  [
    '{{ $t := .spec.tags }}{{ range $k, $_ := $t }}{{ $_ := unset $t "b" }}{{ $k }}{{ end }} {{ .spec.tags }}',
    'ab map[a:1]',
  ],
];

/** A template that fails in Go too, the kind of our error, and a part of its message. */
export const FAILURES: [string, string, string][] = [
  ['\n{{ fail "no region" }}', 'fail', 'template: manifests:2: error calling fail: no region'],
  ['{{ if false }}{{ tojson 1 }}{{ end }}', 'parse', 'function "tojson" not defined. Did you mean "toJson"?'],
  ['{{ env "HOME" }}', 'parse', 'function "env" not defined'],
  ['{{ constructor }}', 'parse', 'function "constructor" not defined'],
  ['{{ if 1 }}\n\n', 'parse', 'unexpected EOF in the if of line 1; expected end'],
  ['{{ $x }}', 'parse', 'undefined variable "$x"'],
  ['{{ "\\ud83d" }}', 'parse', 'invalid syntax'],
  ['{{ $x := nil }}', 'execution', 'nil is not a command'],
  [
    '{{ dict\n"a" .spec.nothing.x }}',
    'execution',
    'manifests:2: at <.spec.nothing.x>: nil pointer evaluating interface {}.x',
  ],
  ['{{ (.spec.name).length }}', 'execution', "can't evaluate field length in type string"],
  ['{{ index .absent "a" }}', 'execution', 'error calling index: index of untyped nil'],
  ['{{ eq .spec.count .spec.ratio }}', 'execution', 'incompatible types for comparison: int64 and float64'],
  ['{{ repeat .spec.count "a" }}', 'execution', 'expected int; got int64'],
  ['{{ dig "nothing" "x" 1 .spec }}', 'execution', 'interface {} is nil'],
  ['{{ ternary 1 (fail "eager") true }}', 'fail', 'eager'],
  ['{{ set .absent "a" 1 }}', 'execution', 'assignment to entry in nil map'],
  ['{{ template "none" }}', 'execution', 'template "none" not defined'],
];
