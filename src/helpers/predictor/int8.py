"""The encoder's matrix products in 8-bit integers, which a CPU multiplies twice as fast. ONNX Runtime does them.

The usual export gives a whole batch one scale. Then one token with large values coarsens all the others, and a text's
score depends on its neighbours. Here each token has a scale of its own.
"""

import copy
import os
from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from helpers.model import MultiTaskModel

# Unless this is set before it loads, ONNX Runtime stores a device id and reports to its maker.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
import onnxruntime

# A token's values are `step * (whole - zero)`, with `whole` from 0 to 255. The kernel takes only one step and one zero
# for all rows, so it multiplies the whole numbers, and `Int8Linear` does the rest in place.
GRAPH = """
<ir_version: 10, opset_import: ["": 21, "com.microsoft": 1]>
linear (float[tokens, inputs] x)
=> (float[tokens, outputs] product, float[tokens] step, float[tokens] zero, float[outputs] sums, float[outputs] bias)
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


class Int8Linear(nn.Module):
    weight = torch.empty(0)  # the encoder gives its inputs this tensor's type, fp32

    def __init__(self, graph: bytes) -> None:
        super().__init__()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # each core has a batch of its own
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False  # or every layer hoards its own memory
        self.session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])

    def forward(self, inputs: Tensor) -> Tensor:
        product, step, zero, sums, bias = map(torch.from_numpy, self.session.run(None, {"x": inputs.detach().numpy()}))
        return product.addr_(zero, sums, alpha=-1).mul_(step[:, None]).add_(bias)


def graphs_of(model: MultiTaskModel) -> dict[str, bytes]:
    """An ONNX graph for each linear layer of the encoder, by its name."""
    return {name: graph_of(linear) for name, linear in linears_of(model).items()}


def graph_of(linear: nn.Linear) -> bytes:
    import onnx  # slow to import, and scoring does not need it

    weights, bias = (tensor.detach().float().cpu() for tensor in (linear.weight, linear.bias))
    # A CPU without VNNI adds each two neighbouring products in 16 bits, so their weights must fit in 8 bits together.
    pairs = F.pad(weights, (0, weights.shape[1] % 2)).unflatten(1, (-1, 2)).sum(2)
    steps = torch.cat([weights, pairs], dim=1).abs().amax(1).clamp(min=1e-12) / 127
    whole = (weights / steps[:, None]).round().to(torch.int8)
    constants = {"weights": whole.T, "weight_steps": steps, "sums": whole.sum(1) * steps, "bias": bias}
    model = onnx.parser.parse_model(GRAPH)
    model.graph.initializer.extend(onnx.numpy_helper.from_array(each.numpy(), name) for name, each in constants.items())
    return model.SerializeToString()


def linears_of(model: MultiTaskModel) -> dict[str, nn.Linear]:
    return {name: module for name, module in model.encoder.named_modules() if isinstance(module, nn.Linear)}


def with_int8(model: MultiTaskModel, graph_named: Callable[[str], bytes]) -> MultiTaskModel:
    """A twin of the model whose linear layers are these graphs. It shares the other weights."""
    ready: dict[int, object] = {id(weight): weight for weight in model.parameters()}  # what `deepcopy` need not copy
    ready |= {id(linear): Int8Linear(graph_named(name)) for name, linear in linears_of(model).items()}
    return copy.deepcopy(model, ready)
