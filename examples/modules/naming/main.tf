# A sibling that cluster-stack calls by a relative path, which works only when the whole repository is downloaded.
variable "name" { type = string }
variable "region" { type = string }

output "host" {
  value = "${var.name}.${var.region}.clusters.example.org"
}
