# Answers each line with its length.
LC_ALL=C
while IFS= read -r line; do
    case $line in -*) ;; *) printf '%s bytes\n> ' "${#line}" ;; esac
done
