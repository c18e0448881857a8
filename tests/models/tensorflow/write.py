"""python write.py FOLDER: a tiny checkpoint under WaveGAN's variable names, and TensorFlow's audio from it.

`reference.npz` holds the same variables, for machines without TensorFlow. A second argument is the width.
"""

import sys
from pathlib import Path

import numpy as np
import tensorflow.compat.v1 as tf

folder, width = Path(sys.argv[1]), int([*sys.argv, 1][2])
random = np.random.default_rng(0)
tf.disable_eager_execution()


def variable(name, *shape, scale):
    return tf.Variable(random.normal(0, scale, shape).astype(np.float32), name=name)


latents = random.uniform(-1, 1, (2, 4)).astype(np.float32)
channels, frames = 16 * width, 16
dense = latents @ variable("G/z_project/dense/kernel", 4, frames * channels, scale=1)
audio = tf.reshape(
    dense + variable("G/z_project/dense/bias", frames * channels, scale=0.1), [2, 1, frames, -1]
)
for layer, out in enumerate([8 * width, 4 * width, 2 * width, width, 1]):
    name, frames = f"G/upconv_{layer}/conv2d_transpose", 4 * frames
    kernel = variable(f"{name}/kernel", 1, 25, out, channels, scale=0.5 / channels**0.5)
    audio = tf.nn.conv2d_transpose(tf.nn.relu(audio), kernel, [2, 1, frames, out], [1, 1, 4, 1], "SAME")
    audio, channels = audio + variable(f"{name}/bias", out, scale=0.1), out
audio = tf.tanh(audio)[:, 0, :, 0]
variable("D/output/dense/bias", 1, scale=1)
tf.train.AdamOptimizer().minimize(tf.reduce_mean(audio), var_list=tf.trainable_variables("G/upconv_4"))
step = tf.train.get_or_create_global_step()

with tf.Session() as session:
    session.run(tf.global_variables_initializer())
    session.run(step.assign(700))
    tf.train.Saver().save(session, str(folder / "model.ckpt"), step)
    values = session.run({one.op.name: one for one in tf.global_variables()})
    np.savez_compressed(folder / "reference.npz", latents=latents, audio=session.run(audio), **values)
