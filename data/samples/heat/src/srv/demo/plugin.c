long
plugin_work (long n)
{
  unsigned long x = 1;
  while (n--)
    x = x * 6364136223846793005ul + (x >> 33);
  return x >> 40;
}
