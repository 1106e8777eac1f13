name: evcompat
description: Fails the pull request, or the release, that breaks an event contract
branding:
  icon: git-pull-request
  color: blue

inputs:
  command:
    description: "`diff` or `release`. Default: `release` for a tag, else `diff`."
    default: ""
  base:
    description: "The branch, tag or commit to compare with. Default: the event's own base, or the last release."
    default: ""
  config:
    description: A file that supplies the whole configuration, in place of evcompat.toml.
    default: ""
  config-ref:
    description: A branch whose evcompat.toml supplies the whole configuration, so that a change cannot loosen it.
    default: ""
  policy:
    description: A file whose errors stay errors, whatever the repository's own configuration says.
    default: ""
  working-directory:
    description: A folder of the checked-out repository.
    default: .
  paths:
    description: For `diff`, report on these files and folders only, one a line.
    default: ""
  version:
    description: "For `release`, the version to judge. Default: the tag."
    default: ""
  tag-prefix:
    description: For `release`, what stands before the version in release tags.
    default: ""
  fail-on:
    description: "`error`, `warning` or `never`. A check that could not run always fails."
    default: error
  comment:
    description: Whether to keep a comment on the pull request up to date.
    default: "true"
  token:
    description: Fetches the base and the program, and writes the comment.
    default: ${{ github.token }}
  peer-token:
    description: "Fetches the peers on this GitHub server, and goes to no other host. Default: `token`."
    default: ""
  sarif:
    description: Also write a SARIF report to this path.
    default: ""

outputs:
  ok:
    description: "`true` if the check ran and found no error."
    value: ${{ steps.check.outputs.ok }}
  level:
    description: "The highest change: `none`, `patch`, `minor` or `major`."
    value: ${{ steps.check.outputs.level }}
  report:
    description: The path of the JSON report.
    value: ${{ steps.check.outputs.report }}
  next-version:
    description: For `release`, the lowest version that the changes allow.
    value: ${{ steps.check.outputs.next-version }}

runs:
  using: composite
  steps:
    - id: locate
      shell: bash
      run: sh "$GITHUB_ACTION_PATH/action/step.sh" locate
      env:
        INPUT_TOKEN: ${{ inputs.token }}

    - id: restore
      if: steps.locate.outputs.cache-key != ''
      uses: actions/cache/restore@8b402f58fbc84540c8b491a91e594a4576fec3d7 # v5.0.2
      with:
        path: ${{ steps.locate.outputs.program }}
        key: ${{ steps.locate.outputs.cache-key }}

    - id: build
      if: steps.locate.outputs.cache-key != '' && steps.restore.outputs.cache-hit != 'true'
      shell: bash
      run: sh "$GITHUB_ACTION_PATH/action/step.sh" build

    # Saved before the check, since a job that fails saves no cache at its end.
    - if: steps.build.outcome == 'success'
      uses: actions/cache/save@8b402f58fbc84540c8b491a91e594a4576fec3d7 # v5.0.2
      with:
        path: ${{ steps.locate.outputs.program }}
        key: ${{ steps.locate.outputs.cache-key }}

    - id: check
      shell: bash
      run: sh "$GITHUB_ACTION_PATH/action/step.sh" check
      env:
        PROGRAM: ${{ steps.locate.outputs.program }}
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_CONFIG_REF: ${{ inputs.config-ref }}
        INPUT_POLICY: ${{ inputs.policy }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_VERSION: ${{ inputs.version }}
        INPUT_TAG_PREFIX: ${{ inputs.tag-prefix }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_TOKEN: ${{ inputs.token }}
        INPUT_PEER_TOKEN: ${{ inputs.peer-token }}
        INPUT_SARIF: ${{ inputs.sarif }}
