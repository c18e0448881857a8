"""WaveGAN's stride-4 convolution and its transpose, on (clip, frame, channel) tensors."""
