- id: gradeline-verify
  name: gradeline verify
  description: Check that snippets and lessons print what they are said to print
  entry: gradeline verify --allow-empty
  language: rust
  # Lessons anywhere, and banks whose path says so. Set `files` to reach others.
  files: (?i)\.(md|qmd|rst|ipynb)$|(snippet|bank).*\.(ya?ml|jsonl?|[ct]sv|[jt]s)$
  require_serial: true
