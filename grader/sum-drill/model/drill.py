"""Five sums of two digits. Each gets two tries, and then its result is shown."""

import random

score = 0
for _ in range(5):
    a, b = random.randint(0, 9), random.randint(0, 9)
    for _ in range(2):
        if input(f"{a} + {b} = ") == str(a + b):
            print("Correct.")
            score += 1
            break
        print("Wrong.")
    else:
        print(f"The sum is {a + b}.")
print(f"Score: {score}")
