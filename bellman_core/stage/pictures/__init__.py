"""The ways to draw a problem: boards, heat maps, blocks, wedges, graphs and charts."""
