apiVersion: v1 # Airframe writes argocd-health: edit the TypeScript, not this file.
kind: ConfigMap
metadata:
  name: argocd-cm-airframe
  namespace: argocd
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
data:
  resource.customizations.health.pkg.crossplane.io_Provider: |
    local found = {}
    for _, condition in ipairs(obj.status and obj.status.conditions or {}) do
      found[condition.type] = condition
    end
    local function is(name, status)
      return found[name] ~= nil and found[name].status == status
    end
    local function stale(name)
      local seen = found[name] and found[name].observedGeneration
      return seen ~= nil and seen < (obj.metadata.generation or 0)
    end
    local function report(status, name, fallback)
      local message = found[name] and found[name].message
      if message == nil or message == "" then message = fallback end
      return { status = status, message = message }
    end
    if not is("Installed", "True") or stale("Installed") then
      return report("Progressing", "Installed", "Not installed yet.")
    end
    if not is("Healthy", "True") or stale("Healthy") then
      return report("Progressing", "Healthy", "Not healthy yet.")
    end
    return { status = "Healthy", message = "Installed and Healthy." }
  resource.customizations.health.pkg.crossplane.io_Function: |
    local found = {}
    for _, condition in ipairs(obj.status and obj.status.conditions or {}) do
      found[condition.type] = condition
    end
    local function is(name, status)
      return found[name] ~= nil and found[name].status == status
    end
    local function stale(name)
      local seen = found[name] and found[name].observedGeneration
      return seen ~= nil and seen < (obj.metadata.generation or 0)
    end
    local function report(status, name, fallback)
      local message = found[name] and found[name].message
      if message == nil or message == "" then message = fallback end
      return { status = status, message = message }
    end
    if not is("Installed", "True") or stale("Installed") then
      return report("Progressing", "Installed", "Not installed yet.")
    end
    if not is("Healthy", "True") or stale("Healthy") then
      return report("Progressing", "Healthy", "Not healthy yet.")
    end
    return { status = "Healthy", message = "Installed and Healthy." }
  resource.customizations.health.apiextensions.crossplane.io_CompositeResourceDefinition: |
    local found = {}
    for _, condition in ipairs(obj.status and obj.status.conditions or {}) do
      found[condition.type] = condition
    end
    local function is(name, status)
      return found[name] ~= nil and found[name].status == status
    end
    local function stale(name)
      local seen = found[name] and found[name].observedGeneration
      return seen ~= nil and seen < (obj.metadata.generation or 0)
    end
    local function report(status, name, fallback)
      local message = found[name] and found[name].message
      if message == nil or message == "" then message = fallback end
      return { status = status, message = message }
    end
    if not is("Established", "True") or stale("Established") then
      return report("Progressing", "Established", "Not established yet.")
    end
    return { status = "Healthy", message = "Established." }
  resource.customizations.health.apiextensions.crossplane.io_Composition: |
    return { status = "Healthy" }
  resource.customizations.health.apiextensions.crossplane.io_EnvironmentConfig: |
    return { status = "Healthy" }
  resource.customizations.health.apiextensions.crossplane.io_ManagedResourceActivationPolicy: |
    return { status = "Healthy" }
  resource.customizations.health.pkg.crossplane.io_DeploymentRuntimeConfig: |
    return { status = "Healthy" }
  resource.customizations.health.pkg.crossplane.io_ImageConfig: |
    return { status = "Healthy" }
  resource.customizations.health.aws.m.upbound.io_ClusterProviderConfig: |
    return { status = "Healthy" }
  resource.customizations.health.azure.m.upbound.io_ClusterProviderConfig: |
    return { status = "Healthy" }
  resource.customizations.health.gcp.m.upbound.io_ClusterProviderConfig: |
    return { status = "Healthy" }
  resource.customizations.health.kubernetes.m.crossplane.io_ClusterProviderConfig: |
    return { status = "Healthy" }
  resource.customizations.health.opentofu.m.upbound.io_ClusterProviderConfig: |
    return { status = "Healthy" }
  resource.customizations.health.platform.example.org_Network: |
    local found = {}
    for _, condition in ipairs(obj.status and obj.status.conditions or {}) do
      found[condition.type] = condition
    end
    local function is(name, status)
      return found[name] ~= nil and found[name].status == status
    end
    local function stale(name)
      local seen = found[name] and found[name].observedGeneration
      return seen ~= nil and seen < (obj.metadata.generation or 0)
    end
    local function report(status, name, fallback)
      local message = found[name] and found[name].message
      if message == nil or message == "" then message = fallback end
      return { status = status, message = message }
    end
    if obj.metadata.deletionTimestamp ~= nil then
      return { status = "Progressing", message = "Being deleted." }
    end
    if (obj.metadata.annotations or {})["crossplane.io/paused"] == "true" then
      return { status = "Suspended", message = "Paused by the annotation crossplane.io/paused." }
    end
    if found.Synced == nil or stale("Synced") or found.Synced.reason == "ReconcilePaused" then
      return { status = "Progressing", message = "Waiting for Crossplane." }
    end
    if found.ResourcesReady ~= nil and found.ResourcesReady.reason == "Failed" then
      return report("Degraded", "ResourcesReady", "A resource has failed.")
    end
    if is("Synced", "False") then
      return report("Degraded", "Synced", "Crossplane cannot reconcile this request.")
    end
    if is("Ready", "True") then
      return { status = "Healthy", message = "Ready." }
    end
    return report("Progressing", found.ResourcesReady and "ResourcesReady" or "Ready", "Not ready yet.")
  resource.customizations.health.platform.example.org_Database: |
    local found = {}
    for _, condition in ipairs(obj.status and obj.status.conditions or {}) do
      found[condition.type] = condition
    end
    local function is(name, status)
      return found[name] ~= nil and found[name].status == status
    end
    local function stale(name)
      local seen = found[name] and found[name].observedGeneration
      return seen ~= nil and seen < (obj.metadata.generation or 0)
    end
    local function report(status, name, fallback)
      local message = found[name] and found[name].message
      if message == nil or message == "" then message = fallback end
      return { status = status, message = message }
    end
    if obj.metadata.deletionTimestamp ~= nil then
      return { status = "Progressing", message = "Being deleted." }
    end
    if (obj.metadata.annotations or {})["crossplane.io/paused"] == "true" then
      return { status = "Suspended", message = "Paused by the annotation crossplane.io/paused." }
    end
    if found.Synced == nil or stale("Synced") or found.Synced.reason == "ReconcilePaused" then
      return { status = "Progressing", message = "Waiting for Crossplane." }
    end
    if found.ResourcesReady ~= nil and found.ResourcesReady.reason == "Failed" then
      return report("Degraded", "ResourcesReady", "A resource has failed.")
    end
    if is("Synced", "False") then
      return report("Degraded", "Synced", "Crossplane cannot reconcile this request.")
    end
    if is("Ready", "True") then
      return { status = "Healthy", message = "Ready." }
    end
    return report("Progressing", found.ResourcesReady and "ResourcesReady" or "Ready", "Not ready yet.")
  resource.customizations.health.platform.example.org_Bucket: |
    local found = {}
    for _, condition in ipairs(obj.status and obj.status.conditions or {}) do
      found[condition.type] = condition
    end
    local function is(name, status)
      return found[name] ~= nil and found[name].status == status
    end
    local function stale(name)
      local seen = found[name] and found[name].observedGeneration
      return seen ~= nil and seen < (obj.metadata.generation or 0)
    end
    local function report(status, name, fallback)
      local message = found[name] and found[name].message
      if message == nil or message == "" then message = fallback end
      return { status = status, message = message }
    end
    if obj.metadata.deletionTimestamp ~= nil then
      return { status = "Progressing", message = "Being deleted." }
    end
    if (obj.metadata.annotations or {})["crossplane.io/paused"] == "true" then
      return { status = "Suspended", message = "Paused by the annotation crossplane.io/paused." }
    end
    if found.Synced == nil or stale("Synced") or found.Synced.reason == "ReconcilePaused" then
      return { status = "Progressing", message = "Waiting for Crossplane." }
    end
    if found.ResourcesReady ~= nil and found.ResourcesReady.reason == "Failed" then
      return report("Degraded", "ResourcesReady", "A resource has failed.")
    end
    if is("Synced", "False") then
      return report("Degraded", "Synced", "Crossplane cannot reconcile this request.")
    end
    if is("Ready", "True") then
      return { status = "Healthy", message = "Ready." }
    end
    return report("Progressing", found.ResourcesReady and "ResourcesReady" or "Ready", "Not ready yet.")
  resource.customizations.health.platform.example.org_Cache: |
    local found = {}
    for _, condition in ipairs(obj.status and obj.status.conditions or {}) do
      found[condition.type] = condition
    end
    local function is(name, status)
      return found[name] ~= nil and found[name].status == status
    end
    local function stale(name)
      local seen = found[name] and found[name].observedGeneration
      return seen ~= nil and seen < (obj.metadata.generation or 0)
    end
    local function report(status, name, fallback)
      local message = found[name] and found[name].message
      if message == nil or message == "" then message = fallback end
      return { status = status, message = message }
    end
    if obj.metadata.deletionTimestamp ~= nil then
      return { status = "Progressing", message = "Being deleted." }
    end
    if (obj.metadata.annotations or {})["crossplane.io/paused"] == "true" then
      return { status = "Suspended", message = "Paused by the annotation crossplane.io/paused." }
    end
    if found.Synced == nil or stale("Synced") or found.Synced.reason == "ReconcilePaused" then
      return { status = "Progressing", message = "Waiting for Crossplane." }
    end
    if found.ResourcesReady ~= nil and found.ResourcesReady.reason == "Failed" then
      return report("Degraded", "ResourcesReady", "A resource has failed.")
    end
    if is("Synced", "False") then
      return report("Degraded", "Synced", "Crossplane cannot reconcile this request.")
    end
    if is("Ready", "True") then
      return { status = "Healthy", message = "Ready." }
    end
    return report("Progressing", found.ResourcesReady and "ResourcesReady" or "Ready", "Not ready yet.")
  resource.customizations.health.platform.example.org_Queue: |
    local found = {}
    for _, condition in ipairs(obj.status and obj.status.conditions or {}) do
      found[condition.type] = condition
    end
    local function is(name, status)
      return found[name] ~= nil and found[name].status == status
    end
    local function stale(name)
      local seen = found[name] and found[name].observedGeneration
      return seen ~= nil and seen < (obj.metadata.generation or 0)
    end
    local function report(status, name, fallback)
      local message = found[name] and found[name].message
      if message == nil or message == "" then message = fallback end
      return { status = status, message = message }
    end
    if obj.metadata.deletionTimestamp ~= nil then
      return { status = "Progressing", message = "Being deleted." }
    end
    if (obj.metadata.annotations or {})["crossplane.io/paused"] == "true" then
      return { status = "Suspended", message = "Paused by the annotation crossplane.io/paused." }
    end
    if found.Synced == nil or stale("Synced") or found.Synced.reason == "ReconcilePaused" then
      return { status = "Progressing", message = "Waiting for Crossplane." }
    end
    if found.ResourcesReady ~= nil and found.ResourcesReady.reason == "Failed" then
      return report("Degraded", "ResourcesReady", "A resource has failed.")
    end
    if is("Synced", "False") then
      return report("Degraded", "Synced", "Crossplane cannot reconcile this request.")
    end
    if is("Ready", "True") then
      return { status = "Healthy", message = "Ready." }
    end
    return report("Progressing", found.ResourcesReady and "ResourcesReady" or "Ready", "Not ready yet.")
  resource.customizations.health.platform.example.org_Cluster: |
    local found = {}
    for _, condition in ipairs(obj.status and obj.status.conditions or {}) do
      found[condition.type] = condition
    end
    local function is(name, status)
      return found[name] ~= nil and found[name].status == status
    end
    local function stale(name)
      local seen = found[name] and found[name].observedGeneration
      return seen ~= nil and seen < (obj.metadata.generation or 0)
    end
    local function report(status, name, fallback)
      local message = found[name] and found[name].message
      if message == nil or message == "" then message = fallback end
      return { status = status, message = message }
    end
    if obj.metadata.deletionTimestamp ~= nil then
      return { status = "Progressing", message = "Being deleted." }
    end
    if (obj.metadata.annotations or {})["crossplane.io/paused"] == "true" then
      return { status = "Suspended", message = "Paused by the annotation crossplane.io/paused." }
    end
    if found.Synced == nil or stale("Synced") or found.Synced.reason == "ReconcilePaused" then
      return { status = "Progressing", message = "Waiting for Crossplane." }
    end
    if found.ResourcesReady ~= nil and found.ResourcesReady.reason == "Failed" then
      return report("Degraded", "ResourcesReady", "A resource has failed.")
    end
    if is("Synced", "False") then
      return report("Degraded", "Synced", "Crossplane cannot reconcile this request.")
    end
    if is("Ready", "True") then
      return { status = "Healthy", message = "Ready." }
    end
    return report("Progressing", found.ResourcesReady and "ResourcesReady" or "Ready", "Not ready yet.")
  resource.customizations.health.platform.example.org_Workload: |
    local found = {}
    for _, condition in ipairs(obj.status and obj.status.conditions or {}) do
      found[condition.type] = condition
    end
    local function is(name, status)
      return found[name] ~= nil and found[name].status == status
    end
    local function stale(name)
      local seen = found[name] and found[name].observedGeneration
      return seen ~= nil and seen < (obj.metadata.generation or 0)
    end
    local function report(status, name, fallback)
      local message = found[name] and found[name].message
      if message == nil or message == "" then message = fallback end
      return { status = status, message = message }
    end
    if obj.metadata.deletionTimestamp ~= nil then
      return { status = "Progressing", message = "Being deleted." }
    end
    if (obj.metadata.annotations or {})["crossplane.io/paused"] == "true" then
      return { status = "Suspended", message = "Paused by the annotation crossplane.io/paused." }
    end
    if found.Synced == nil or stale("Synced") or found.Synced.reason == "ReconcilePaused" then
      return { status = "Progressing", message = "Waiting for Crossplane." }
    end
    if found.ResourcesReady ~= nil and found.ResourcesReady.reason == "Failed" then
      return report("Degraded", "ResourcesReady", "A resource has failed.")
    end
    if is("Synced", "False") then
      return report("Degraded", "Synced", "Crossplane cannot reconcile this request.")
    end
    if is("Ready", "True") then
      return { status = "Healthy", message = "Ready." }
    end
    return report("Progressing", found.ResourcesReady and "ResourcesReady" or "Ready", "Not ready yet.")
  resource.customizations.health.platform.example.org_WebService: |
    local found = {}
    for _, condition in ipairs(obj.status and obj.status.conditions or {}) do
      found[condition.type] = condition
    end
    local function is(name, status)
      return found[name] ~= nil and found[name].status == status
    end
    local function stale(name)
      local seen = found[name] and found[name].observedGeneration
      return seen ~= nil and seen < (obj.metadata.generation or 0)
    end
    local function report(status, name, fallback)
      local message = found[name] and found[name].message
      if message == nil or message == "" then message = fallback end
      return { status = status, message = message }
    end
    if obj.metadata.deletionTimestamp ~= nil then
      return { status = "Progressing", message = "Being deleted." }
    end
    if (obj.metadata.annotations or {})["crossplane.io/paused"] == "true" then
      return { status = "Suspended", message = "Paused by the annotation crossplane.io/paused." }
    end
    if found.Synced == nil or stale("Synced") or found.Synced.reason == "ReconcilePaused" then
      return { status = "Progressing", message = "Waiting for Crossplane." }
    end
    if found.ResourcesReady ~= nil and found.ResourcesReady.reason == "Failed" then
      return report("Degraded", "ResourcesReady", "A resource has failed.")
    end
    if is("Synced", "False") then
      return report("Degraded", "Synced", "Crossplane cannot reconcile this request.")
    end
    if is("Ready", "True") then
      return { status = "Healthy", message = "Ready." }
    end
    return report("Progressing", found.ResourcesReady and "ResourcesReady" or "Ready", "Not ready yet.")
