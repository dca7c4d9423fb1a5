name: gradeline
description: Verify the outputs in lessons, or grade programs
inputs:
  command:
    description: "`verify` or `grade`"
    default: verify
  arguments:
    description: Paths and options, one on each line
    default: .
runs:
  using: composite
  steps:
    - shell: bash
      # Through the environment, so that no input is read as a command.
      env:
        COMMAND: ${{ inputs.command }}
        ARGUMENTS: ${{ inputs.arguments }}
      run: |
        arguments=()
        while IFS= read -r line; do [[ -z $line ]] || arguments+=("$line"); done <<<"$ARGUMENTS"
        [[ $COMMAND != verify || $ARGUMENTS == *--format* ]] || arguments+=(--format github)
        "$GITHUB_ACTION_PATH/packaging/gradeline" "$COMMAND" "${arguments[@]}"
