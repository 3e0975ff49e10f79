import { invoke, quote } from './code.js';
import { NO_OPERAND, unary, type Print } from './operands.js';

// Programs disagree on whether a leading zero means octal, so none is accepted.
const OCTET = '(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])';
const IPV4_BLOCK = `^(${OCTET}[.]){3}${OCTET}/(3[0-2]|[12]?[0-9])$`;

export const REQUIRE_BLOCK = `
{{- define "requireBlock" }}
  {{- if not (regexMatch ${quote(IPV4_BLOCK)} .) }}
    {{- fail (printf "%q is not an IPv4 block such as 10.0.0.0/16." .) }}
  {{- end }}
{{- end }}`;

/** Takes a dict with "block", "bits" and "number", and adds "subnet". Bits of the address after the prefix are dropped. */
export const CIDR_SUBNET = `
{{- define "cidrSubnet" }}
  {{- template "requireBlock" .block }}
  {{- $parts := splitList "/" .block }}
  {{- $length := add (atoi (last $parts)) .bits }}
  {{- if or (lt .bits 0) (gt .bits 32) (gt $length 32) }}{{ fail (printf "The prefix of %s cannot be made %d bits longer." .block .bits) }}{{ end }}
  {{- $count := 1 }}{{ range until (int .bits) }}{{ $count = mul $count 2 }}{{ end }}
  {{- if or (lt .number 0) (ge .number $count) }}
    {{- fail (printf "%s has no subnet %d: its /%d subnets are numbered from 0 to %d." .block .number $length (sub $count 1)) }}
  {{- end }}
  {{- $size := 1 }}{{ range until (int (sub 32 $length)) }}{{ $size = mul $size 2 }}{{ end }}
  {{- $address := 0 }}{{ range splitList "." (first $parts) }}{{ $address = add (mul $address 256) (atoi .) }}{{ end }}
  {{- $start := add (sub $address (mod $address (mul $size $count))) (mul .number $size) }}
  {{- $_ := set . "subnet" (printf "%d.%d.%d.%d/%d" (div $start 16777216) (mod (div $start 65536) 256) (mod (div $start 256) 256) (mod $start 256) $length) }}
{{- end }}`;

export const NETWORK_WRITERS = {
  cidrSubnet: ([block = NO_OPERAND, bits = NO_OPERAND, number = NO_OPERAND], writer) => {
    const subnet = writer.declare(
      `(dict "block" ${block.code} "bits" (int64 ${bits.code}) "number" (int64 ${number.code}))`,
    );
    writer.action(`template "cidrSubnet" ${subnet}`);
    return `${subnet}.subnet`;
  },
  cidrPrefixLength: unary(({ code }, writer) => {
    const block = writer.reusable(code);
    writer.action(`template "requireBlock" ${block}`);
    return invoke('int64', `(splitList "/" ${block} | last | atoi)`);
  }),
} satisfies Record<string, Print>;
