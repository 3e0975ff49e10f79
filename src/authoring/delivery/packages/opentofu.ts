import { unicodeEscape } from '../../../core/findings/text.js';
import type { JsonObject } from '../../../core/model/json.js';
import type { OpenTofuConfig } from './provider-config-props.js';

// The arguments by which OpenTofu's backends and the cloud providers take a credential.
const CREDENTIAL =
  '(\\w*_)?(access_key|secret_key|secret_id|private_key|client_key|encryption_key|customer_key|password|token|client_secret|conn_str|credentials)';

/** The name of an argument that would put a credential into Git. */
export function credentialIn({ backend, configuration = '' }: OpenTofuConfig): string | undefined {
  return (
    Object.keys(backend.settings).find((key) => new RegExp(`^${CREDENTIAL}$`).test(key)) ??
    new RegExp(`\\b(${CREDENTIAL})\\s*=\\s*("(?!\\$\\{)|<<)`).exec(configuration)?.[1]
  );
}

export function openTofuSpec({ backend, configuration, files = {} }: OpenTofuConfig): JsonObject {
  const settings = Object.entries(backend.settings).map(([key, value]) => `${key} = ${hclValue(value)}\n`);
  const block = `terraform {\n  backend "${backend.type}" {\n${settings.map((line) => `    ${line}`).join('')}  }\n}\n`;
  const hcl = [backend.inModule ? undefined : block, configuration].filter(Boolean).join('\n');
  const credentials = Object.entries(files).map(([filename, secretRef]) => ({
    filename,
    source: 'Secret',
    secretRef: { ...secretRef },
  }));
  return {
    ...(hcl !== '' && { configuration: hcl }),
    ...(backend.inModule && { backendFile: settings.join('') }),
    ...(credentials.length > 0 && { credentials }),
    // With the cache on, every `init` waits for all running applies.
    pluginCache: false,
  };
}

/** HCL has no `\b` or `\f`, and starts a template at `${` and `%{`. */
function hclValue(value: string | number | boolean): string {
  if (typeof value !== 'string') return String(value);
  const escaped = value.replaceAll(/["\\]/g, '\\$&').replaceAll(/\p{Cc}|[$%](?=[$%]*\{)/gu, unicodeEscape);
  return `"${escaped}"`;
}
