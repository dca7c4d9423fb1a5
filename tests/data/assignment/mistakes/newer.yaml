version: 2
new_key: true
