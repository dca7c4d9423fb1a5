name = input("Your name: ")
while (choice := input("1) Scores\n2) Shop\n3) Game\n> ")) != "3":
    print("None yet." if choice == "1" else 1 / 0)
if input("Sit this one out? [y|n] ") == "n":
    print(name, "said", input("Your guess: "))
