- id: gradeline-verify
  name: gradeline verify
  description: Check that snippets and lessons print what they are said to print
  entry: packaging/gradeline verify --allow-empty
  language: script
  # Lessons anywhere, and banks whose path says so. Set `files` to reach others.
  files: (?i)\.(md|qmd|rst|ipynb)$|(snippet|bank).*\.(ya?ml|jsonl?|[ct]sv|[jt]s)$
  require_serial: true
