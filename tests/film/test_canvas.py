"""The fast path's frames are stock Manim's."""

import manim as mn
import numpy as np
import pytest
from filming import SMALL, difference, raw_frames, stock_frames

from bellman_core import catalogue
from bellman_core.film.shot import Picture, Shot
from bellman_core.rendering import plan


class Shapes(mn.Scene):
    def construct(self):
        square = mn.Square(2, fill_color=mn.BLUE, fill_opacity=0.7, stroke_width=30)
        spike = mn.Polygon([0, 0, 0], [3, 0.4, 0], [0, 0.8, 0], stroke_width=20)
        ramp = mn.Circle(fill_opacity=1).set_fill([mn.RED, mn.GREEN]).shift(mn.DOWN)
        words = mn.Text("Bellman").set_stroke(mn.RED, 8, background=True).to_edge(mn.UP)
        self.play(mn.Create(square), mn.FadeIn(spike, ramp), mn.Write(words), run_time=0.5)
        self.play(mn.Rotate(spike, 2), ramp.animate.shift(8 * mn.RIGHT), run_time=0.5)
        self.wait(0.2)
        self.bring_to_back(spike)
        self.wait(0.2)
        spike.set_z_index(3)
        self.camera.background_color = mn.DARK_BROWN
        self.play(mn.Succession(mn.Indicate(square), mn.FadeOut(words)), run_time=0.7)
        self.play(mn.Transform(square, mn.Star()), run_time=0.3)


class Updaters(mn.Scene):
    def construct(self):
        dot = mn.Dot(radius=0.3).add_updater(lambda dot, dt: dot.shift(3 * dt * mn.RIGHT))
        line = mn.always_redraw(lambda: mn.Line(3 * mn.UP, dot.get_center()))
        self.add(dot, line, mn.TracedPath(dot.get_center, stroke_width=9))
        self.wait(0.5)
        self.wait_until(lambda: dot.get_x() > 3, max_time=60)


class Images(mn.Scene):
    def construct(self):
        cells = np.random.default_rng(0).integers(0, 255, (37, 41, 4), np.uint8)
        heat, photo = mn.ImageMobject(cells[..., :3]), mn.ImageMobject(cells)
        heat.set_resampling_algorithm(mn.RESAMPLING_ALGORITHMS["nearest"])
        self.add(heat.set(height=6.13).shift(5.01 * mn.LEFT), photo.set(height=3), mn.Circle(2))

        def warm(image, alpha):
            image.pixel_array[..., 0] = 255 * alpha

        self.play(mn.UpdateFromAlphaFunc(heat, warm), mn.Rotate(photo, 1), run_time=0.4)
        self.play(mn.FadeOut(heat, shift=0.93 * mn.UP), run_time=0.4)


class Points(mn.Scene):
    def construct(self):
        cloud = mn.PointCloudDot(radius=1)
        self.add(mn.Square())
        self.play(cloud.animate.shift(mn.RIGHT), run_time=0.3)
        self.remove(cloud)
        self.wait(0.2)


class Panning(mn.MovingCameraScene):
    def construct(self):
        self.add(mn.Square(fill_opacity=0.5), mn.Triangle().shift(2 * mn.RIGHT))
        self.play(self.camera.frame.animate.scale(0.5).shift(mn.RIGHT), run_time=0.5)
        self.play(mn.Create(mn.Circle()), run_time=0.3)


class Solid(mn.ThreeDScene):
    def construct(self):
        self.add(mn.Cube())
        self.move_camera(phi=1, theta=0.5, run_time=0.3)
        self.begin_ambient_camera_rotation(1)
        self.wait(0.3)


def assert_as_stock(shot):
    ours, stock = raw_frames(shot), stock_frames(shot)
    assert len(ours) == len(stock)
    assert difference(stock[0], stock[-1]).max() > 100
    last = None
    for index, pair in enumerate(zip(ours, stock, strict=True)):
        if last != (last := tuple(map(id, pair))):
            apart = difference(*pair)
            assert apart.max() <= 40 and apart.mean() < 0.05, f"frame {index}"


@pytest.mark.parametrize("scene", [Shapes, Updaters, Images, Points, Panning, Solid])
def test_plain_scenes_look_as_under_stock_manim(scene):
    assert_as_stock(Shot(scene, SMALL))


@pytest.mark.parametrize("options", [{}, {"grid": "40x40", "theme": "light", "speed": 4}])
def test_rings_looks_as_under_stock_manim(options):
    assert_as_stock(Shot(plan(options).production, Picture(480, 270, 5)))


@pytest.mark.parametrize("scene", catalogue.scenes())
def test_every_scene_looks_as_under_stock_manim(scene):
    assert_as_stock(Shot(plan({"scene": scene}).production, Picture(320, 180, 2)))
