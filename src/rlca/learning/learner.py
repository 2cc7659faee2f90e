"""The online and target networks, and one gradient step of (double) DQN."""

import copy
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.optim.swa_utils import get_ema_multi_avg_fn

from rlca.errors import InputError
from rlca.learning.provenance import processor_listing
from rlca.learning.recipe import Recipe
from rlca.learning.replay import Batch
from rlca.state import Floats

RMSPROP_DECAY = 0.9  # The default of TensorFlow 1, which the paper used.


def find_device(name: str) -> torch.device:
    """`cpu`, `cuda` or `cuda:N`, if this machine has it."""
    present = ["cpu", *(f"cuda:{index}" for index in range(torch.cuda.device_count()))]
    if name not in present and f"{name}:0" not in present:
        raise InputError(f"device: {name!r} is not available to this build of torch; it has {', '.join(present)}")
    return torch.device(name)


def has_bfloat16() -> bool:
    """Whether the processor multiplies in bfloat16 itself. Emulated, it is slower than float32."""
    return "avx512_bf16" in processor_listing()


class Learner:
    """Minimises the error of Q(s, a) against equation 29, or against equation 30 with a double target."""

    def __init__(self, recipe: Recipe, inputs: int, actions: int, seed: int, device: torch.device) -> None:
        self._target_rule, self._settings, self._device = recipe.target, recipe.optimiser, device
        network, settings = recipe.part("network")
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            self.online: nn.Module = network(settings, inputs, actions, recipe.dueling).to(device)
        self.target = copy.deepcopy(self.online).requires_grad_(False)
        self._weights, self._target_weights = list(self.online.parameters()), list(self.target.parameters())
        self._blend = get_ema_multi_avg_fn(decay=1 - recipe.target.blend)
        on_gpu = device.type == "cuda"
        self.bfloat16 = recipe.bfloat16 and not on_gpu and has_bfloat16()
        # A CUDA graph replays whatever a tensor holds, but would freeze a Python number.
        self._rate = torch.tensor(self._settings.learning_rate, device=device)
        self.optimiser: torch.optim.Optimizer
        if self._settings.method == "adam":
            self.optimiser = torch.optim.Adam(self._weights, self._rate, fused=True, capturable=on_gpu)
        else:
            self.optimiser = torch.optim.RMSprop(
                self._weights, self._rate, alpha=RMSPROP_DECAY, foreach=True, capturable=on_gpu
            )
        self._loss = functional.huber_loss if self._settings.loss == "huber" else functional.mse_loss
        self._loss_sum, self._losses = torch.zeros((), device=device), 0
        is_still = recipe.target.update == "hard" and not on_gpu
        self._memo = _Memo(self.target, recipe.replay.capacity, actions) if is_still else None
        self._descend = _Graphed(self._gradient_step, device) if on_gpu else self._gradient_step

    def q_values(self, observations: Floats) -> Floats:
        """The online network's values, in float32 as the exported model gives them."""
        with torch.inference_mode():
            return self.online(torch.as_tensor(observations, dtype=torch.float32, device=self._device)).cpu().numpy()

    def update(self, batch: Batch, learning_rate: float) -> None:
        """One gradient step, and a soft target's move."""
        self._rate.fill_(learning_rate)
        self._descend(batch)
        self._losses += 1

    def copy_to_target(self) -> None:
        """A hard target update."""
        self.target.load_state_dict(self.online.state_dict())
        if self._memo:
            self._memo.forget()

    def take_mean_loss(self) -> float | None:
        """The mean loss since the last call, or None if there was no update."""
        mean = self._loss_sum.item() / self._losses if self._losses else None
        self._loss_sum.zero_()
        self._losses = 0
        return mean

    def targets(self, batch: Batch) -> Tensor:
        """What each Q(s, a) should be."""
        with torch.no_grad():
            if self._target_rule.double and not self._memo:
                best = _best(self.online(batch.next_observations), batch.next_masks)
                return batch.returns.addcmul(batch.discounts, _value_of(self.target, batch.next_observations, best))
            values = self._memo.values(batch) if self._memo else self.target(batch.next_observations)
            chooser = self.online(batch.next_observations) if self._target_rule.double else values
            return batch.returns.addcmul(
                batch.discounts, values.gather(1, _best(chooser, batch.next_masks))[:, 0].float()
            )

    def tensors(self) -> dict[str, Tensor]:
        """Everything that learning has changed, flat, for a checkpoint."""
        state = nn.ModuleDict({"online": self.online, "target": self.target}).state_dict()
        for index, moments in self.optimiser.state_dict()["state"].items():
            state |= {f"optimiser.{index}.{name}": moment for name, moment in moments.items()}
        return {name: tensor.cpu().contiguous() for name, tensor in state.items()}

    def restore(self, tensors: dict[str, Tensor]) -> None:
        """The reverse of `tensors`."""
        weights = {name: tensor for name, tensor in tensors.items() if name.startswith(("online.", "target."))}
        nn.ModuleDict({"online": self.online, "target": self.target}).load_state_dict(weights)
        moments: dict[int, dict[str, Tensor]] = {}
        for key, tensor in tensors.items():
            if key.startswith("optimiser."):
                _, index, name = key.split(".")
                moments.setdefault(int(index), {})[name] = tensor
        self.optimiser.load_state_dict({**self.optimiser.state_dict(), "state": moments})
        self.optimiser.param_groups[0]["lr"] = self._rate  # Loading made a copy of it.

    def _gradient_step(self, batch: Batch) -> None:
        # Autocast's cache would hand the weights cast for the target, without gradients, to the pass that needs them.
        with torch.autocast("cpu", torch.bfloat16, enabled=self.bfloat16, cache_enabled=False):
            targets = self.targets(batch)
            values = _value_of(self.online, batch.observations, batch.actions[:, None])
        loss = self._loss(values, targets)
        self.optimiser.zero_grad()
        loss.backward()
        if self._settings.max_gradient_norm:
            nn.utils.clip_grad_norm_(self._weights, self._settings.max_gradient_norm, foreach=True)
        self.optimiser.step()
        with torch.no_grad():
            self._loss_sum += loss
            if self._target_rule.update == "soft":
                self._blend(self._target_weights, self._weights, None)


def _best(values: Tensor, masks: Tensor) -> Tensor:
    return torch.where(masks, values, -torch.inf).argmax(dim=1, keepdim=True)


def _value_of(network: nn.Module, observations: Tensor, actions: Tensor) -> Tensor:
    """One action's value in each row. A network may have a cheaper way to it than valuing them all."""
    if hasattr(network, "value_of"):
        return network.value_of(observations, actions)[:, 0].float()  # type: ignore[operator]
    return network(observations).gather(1, actions)[:, 0].float()


class _Memo:
    """A hard target stands still between copies, so each stored observation need pass through it only once.

    With the paper's settings an observation is drawn about twelve times in that while.
    """

    def __init__(self, network: nn.Module, capacity: int, actions: int) -> None:
        self._network, self._values, self._serials = network, torch.empty(capacity, actions), np.full(capacity, -1)

    def forget(self) -> None:
        self._serials.fill(-1)

    def values(self, batch: Batch) -> Tensor:
        serials = batch.serials.numpy()
        places = serials % len(self._serials)
        new = np.flatnonzero(self._serials[places] != serials)
        if new.size:
            # Repeating rows up to a round number spares oneDNN from building a kernel for every size of batch.
            new = np.resize(new, min(len(serials), -(-new.size // 32) * 32))
            self._values[places[new]] = self._network(batch.next_observations[new]).float()
            self._serials[places[new]] = serials[new]
        return self._values.index_select(0, torch.from_numpy(places))


class _Graphed:
    """Runs a step as one CUDA graph. Launching its many small kernels one by one takes longer than they run."""

    EAGER_STEPS = 3  # The optimiser and cuBLAS allocate on first use, which a capture forbids.

    def __init__(self, step: Callable[[Batch], None], device: torch.device) -> None:
        self._step, self._device, self._calls = step, device, 0
        self._graph, self._stream = torch.cuda.CUDAGraph(), torch.cuda.Stream(device)

    def __call__(self, batch: Batch) -> None:
        self._calls += 1
        if self._calls == 1:
            self._inputs = Batch(*(torch.empty_like(part, device=self._device) for part in batch))
        for held, part in zip(self._inputs, batch, strict=True):
            held.copy_(part, non_blocking=True)
        if self._calls <= self.EAGER_STEPS:
            torch.cuda.synchronize(self._device)
            with torch.cuda.stream(self._stream):
                self._step(self._inputs)
            torch.cuda.synchronize(self._device)
            return
        if self._calls == self.EAGER_STEPS + 1:
            with torch.cuda.graph(self._graph, stream=self._stream):
                self._step(self._inputs)
        self._graph.replay()
