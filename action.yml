name: gradeline
description: Verify the outputs in lessons, or grade programs
inputs:
  command:
    description: "`verify` or `grade`"
    default: verify
  arguments:
    description: Paths and options, one on each line; an option may have its value beside it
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
        while read -r line; do
          # A path may hold spaces, so only an option is parted from its value.
          if [[ $line =~ ^(--?[a-z-]+)\ +(.*) ]]; then
            arguments+=("${BASH_REMATCH[@]:1}")
          elif [[ -n $line ]]; then
            arguments+=("$line")
          fi
        done <<<"$ARGUMENTS"
        [[ $COMMAND != verify || $ARGUMENTS == *--format* ]] || arguments+=(--format github)
        "$GITHUB_ACTION_PATH/packaging/gradeline" "$COMMAND" "${arguments[@]}"
