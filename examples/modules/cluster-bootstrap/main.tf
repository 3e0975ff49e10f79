# Stands for a module that installs into a new cluster. It uses no provider, and installs nothing.
variable "name" { type = string }
variable "argo_cd" { type = bool }
variable "namespaces" { type = list(string) }

variable "endpoint" {
  type = string

  validation {
    condition     = startswith(var.endpoint, "https://")
    error_message = "The endpoint must be the https URL of the cluster."
  }
}

variable "kubeconfig" {
  type      = string
  sensitive = true
}

resource "terraform_data" "release" {
  for_each = toset(concat(["cilium"], var.argo_cd ? ["argo-cd"] : []))
  input    = "${var.name}/${each.key}"

  lifecycle {
    precondition {
      condition     = yamldecode(var.kubeconfig).clusters[0].cluster.server == var.endpoint
      error_message = "The kubeconfig is that of another cluster."
    }
  }
}

resource "terraform_data" "namespace" {
  for_each = toset(var.namespaces)
  input    = each.key
}

output "namespaces" {
  value = keys(terraform_data.namespace)
}

output "releases" {
  value = keys(terraform_data.release)
}
