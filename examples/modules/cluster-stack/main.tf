# Stands for a module that builds a network and a control plane. It uses no provider, and builds nothing.
variable "name" { type = string }
variable "region" { type = string }
variable "nodes" { type = number }
variable "spare_nodes" { type = number }
variable "zones" { type = number }
variable "public_endpoint" { type = bool }
variable "tags" { type = map(string) }

module "naming" {
  source = "../naming"
  name   = var.name
  region = var.region
}

resource "terraform_data" "cluster" {
  input = {
    endpoint = "https://${module.naming.host}"
    nodes    = var.nodes + var.spare_nodes
    zones    = var.zones
    public   = var.public_endpoint
    tags     = var.tags
  }
}

output "endpoint" {
  value = terraform_data.cluster.output.endpoint
}

output "cluster" {
  value = terraform_data.cluster.output
}

output "kubeconfig" {
  sensitive = true
  value = yamlencode({
    apiVersion      = "v1"
    kind            = "Config"
    current-context = var.name
    contexts        = [{ name = var.name, context = { cluster = var.name, user = "admin" } }]
    clusters        = [{ name = var.name, cluster = { server = terraform_data.cluster.output.endpoint } }]
    users           = [{ name = "admin", user = { token = terraform_data.cluster.id } }]
  })
}
