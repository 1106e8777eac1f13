rules:
  unpinned-uses:
    config:
      policies:
        # These go by a tag until the id of its commit has been read from the action's own repository.
        actions/checkout: ref-pin
        actions/download-artifact: ref-pin
        actions/upload-artifact: ref-pin
        # The placeholder in templates/workflow.yml. The Action finds its program by a release's tag.
        OWNER/evcompat: ref-pin
        "*": hash-pin
