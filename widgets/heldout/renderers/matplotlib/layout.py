"""The layout of a scene's heading, rows and blocks on a canvas. Lengths are in em."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from ...scene import Block, Panel, Scene, Stack, Tiles
from .canvas import Canvas
from .readouts import draw_readout

FIGURE_WIDTH, MARGIN, COLUMN_GAP, ROW_GAP = 70.0, 1.2, 1.4, 0.9


@dataclass(frozen=True)
class SceneLayout:
    """Lays out scenes in ``width``. Each method draws on ``canvas`` and returns a height.

    ``draw_panel(panel, canvas, x, y, width, height)`` draws one panel, whose height is multiplied
    by ``panel_scale``.
    """

    canvas: Canvas
    draw_panel: Callable[[Panel, Canvas, float, float, float, float], None]
    width: float = FIGURE_WIDTH
    panel_scale: float = 1.0

    def draw_scene(self, scene: Scene, extra_row_height: float = 0.0) -> float:
        y = self.draw_heading(scene)
        for row in scene.rows:
            y += self._draw_row(row, y, extra_row_height) + ROW_GAP
        return y + self.draw_note(scene, y) + MARGIN / 2

    def draw_heading(self, scene: Scene) -> float:
        x, y, width = MARGIN, MARGIN, self.width - 2 * MARGIN
        y += self.canvas.draw_paragraph(x, y, width, scene.question, 1.3, bold=True) + 0.2
        return y + (self.canvas.draw_paragraph(x, y, width, scene.sentence, 1.1) + 0.7)

    def draw_note(self, scene: Scene, y: float) -> float:
        width = self.width - 2 * MARGIN
        return self.canvas.draw_paragraph(MARGIN, y, width, scene.note, 0.8, role="muted")

    def wrap_rows(self, scene: Scene) -> Scene:
        """Return ``scene`` with its rows wrapped so that each block gets its ``min_width``."""
        return replace(scene, rows=[part for row in scene.rows for part in self._wrap_row(row)])

    def _wrap_row(self, blocks: Sequence[Block]) -> Iterator[list[Block]]:
        row: list[Block] = []
        for block in blocks:
            row_width = sum(other.min_width + COLUMN_GAP for other in row) + block.min_width
            if row and row_width > self.width - 2 * MARGIN:
                yield row
                row = []
            row.append(block)
        yield row

    def _draw_row(self, blocks: Sequence[Block], y: float, extra_height: float) -> float:
        """Draw ``blocks`` side by side and return the height of the tallest."""
        x, width = MARGIN, self.width - 2 * MARGIN
        available_width = width - COLUMN_GAP * (len(blocks) - 1)
        total_weight = sum(block.weight for block in blocks)
        preferred_widths = [
            max(available_width * block.weight / total_weight, block.min_width) for block in blocks
        ]
        widths = [
            preferred * available_width / sum(preferred_widths) for preferred in preferred_widths
        ]
        height = extra_height + max(map(self._measure_height, blocks, widths, strict=True))
        for block, block_width in zip(blocks, widths, strict=True):
            self._draw_block(block, x, y, block_width, height)
            x += block_width + COLUMN_GAP
        return height

    def _measure_height(self, block: Block, width: float) -> float:
        return replace(self, canvas=self.canvas.without_figure())._draw_block(block, 0, 0, width, 0)

    def _draw_block(
        self, block: Block, x: float, y: float, width: float, available_height: float
    ) -> float:
        """Draw ``block`` with its title, and return its height.

        Panels, tiles and tinted grids stretch to ``available_height``.
        """
        canvas = self.canvas
        offset = canvas.draw_paragraph(x, y, width, block.title, 0.93, bold=True)
        if block.title:
            offset += 0.3
        if isinstance(block, Stack):
            heights = [self._measure_height(child, width) for child in block.blocks]
            extra_height = max(
                0, available_height - offset - sum(heights) - ROW_GAP * (len(heights) - 1)
            )
            factors = _get_stretch_factors(block.blocks)
            for child, height, factor in zip(block.blocks, heights, factors, strict=True):
                height += extra_height * factor / (sum(factors) or 1)
                offset += self._draw_block(child, x, y + offset, width, height) + ROW_GAP
            return offset - ROW_GAP
        if not isinstance(block, Panel):
            return offset + draw_readout(
                block, canvas, x, y + offset, width, available_height - offset
            )
        height = max(block.height * self.panel_scale, available_height - offset)
        if canvas.figure:
            self.draw_panel(block, canvas, x, y + offset, width, height)
        return offset + height


def _get_stretch_factors(blocks: Sequence[Block]) -> list[float]:
    """Return each block's weight for extra height. Panels stretch or, if none, tiles."""
    factors = [block.height if isinstance(block, Panel) else 0 for block in blocks]
    if any(factors):
        return factors
    return [1 if isinstance(block, Tiles) else 0 for block in blocks]
