"""The encoder's matrix products in 8-bit integers, which a CPU multiplies twice as fast. ONNX Runtime does them.

The usual export gives a whole batch one scale. Then one token with large values coarsens all the others, and a text's
score depends on its neighbours. Here each token has a scale of its own.
"""

import copy
import os
from typing import NamedTuple

import torch
from torch import Tensor, nn

from helpers.model import MultiTaskModel

# Unless this is set before it loads, ONNX Runtime stores a device id and reports to its maker.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
import onnxruntime

# A token's values are `step * (whole - zero)`, with `whole` from 0 to 255. The kernel takes only one step and one zero
# for all rows, so it multiplies the whole numbers, and `Int8Linear` does the rest in place.
GRAPH = """
<ir_version: 10, opset_import: ["": 21, "com.microsoft": 1]>
linear (float[tokens, inputs] x) => (float[tokens, outputs] product, float[tokens] step, float[tokens] zero)
<int64[1] across = {1}, float nought = {0}, float tiny = {1e-12}, float one = {1}, float steps = {255}>
{
    least = ReduceMin<keepdims = 0>(x, across)
    most = ReduceMax<keepdims = 0>(x, across)
    low = Min(least, nought)
    high = Max(most, tiny)
    span = Sub(high, low)
    step = Div(span, steps)
    depth = Neg(low)
    steps_to_zero = Div(depth, step)
    zero = Round(steps_to_zero)
    whole_zero = Cast<to = 2>(zero)
    whole = QuantizeLinear<axis = 0>(x, step, whole_zero)
    product = com.microsoft.MatMulIntegerToFloat(whole, weights, one, weight_steps)
}
"""


class Parts(NamedTuple):
    graph: Tensor  # the bytes of GRAPH with its weights
    input_scales: Tensor
    input_shifts: Tensor
    weight_sums: Tensor
    bias: Tensor


class Int8Linear(nn.Module):
    weight = torch.empty(0)  # the encoder gives its inputs this tensor's type, fp32

    def __init__(self, parts: Parts) -> None:
        super().__init__()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # each core has a batch of its own
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False  # or every layer hoards its own memory
        self.session = onnxruntime.InferenceSession(parts.graph.numpy().tobytes(), options, ["CPUExecutionProvider"])
        self.parts = parts

    def forward(self, inputs: Tensor) -> Tensor:
        evened = torch.addcmul(self.parts.input_shifts, inputs.detach(), self.parts.input_scales)
        product, step, zero = map(torch.from_numpy, self.session.run(None, {"x": evened.numpy()}))
        return product.addr_(zero, self.parts.weight_sums, alpha=-1).mul_(step[:, None]).add_(self.parts.bias)


def graph_of(whole_weights: Tensor, steps: Tensor) -> Tensor:
    import onnx  # slow to import, and scoring does not need it

    model = onnx.parser.parse_model(GRAPH)
    for name, values in {"weights": whole_weights.T, "weight_steps": steps}.items():
        model.graph.initializer.append(onnx.numpy_helper.from_array(values.numpy(), name))
    return torch.frombuffer(bytearray(model.SerializeToString()), dtype=torch.uint8)


def with_int8(model: MultiTaskModel, weights: dict[str, Tensor]) -> MultiTaskModel:
    """A twin of the model whose linear layers are made from these weights. It shares all the others."""
    ready: dict[int, object] = {id(weight): weight for weight in model.parameters()}  # what `deepcopy` need not copy
    for name, linear in model.encoder.linears().items():
        ready[id(linear)] = Int8Linear(Parts(*(weights[f"{name}.{part}"] for part in Parts._fields)))
    return copy.deepcopy(model, ready)
