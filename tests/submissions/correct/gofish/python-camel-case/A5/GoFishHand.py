class GoFishHand(list):
  def __str__(self):
    return " ".join(map(str, self))
