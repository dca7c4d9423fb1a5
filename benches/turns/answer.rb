# Answers each line with its length.
while (line = $stdin.gets(chomp: true))
  print "#{line.bytesize} bytes\n> " unless line.start_with?("-")
end
