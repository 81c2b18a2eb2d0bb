!dine.

+!dine : forks(First, Second) <- take(First); take(Second); put(Second); put(First); !dine.
