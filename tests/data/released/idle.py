print("no launch")
