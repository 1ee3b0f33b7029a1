"""From observations to the weight ŵ, the rejections and the posterior."""
