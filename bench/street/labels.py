"""What a pixel's label can be: a class, a set of classes of which it is one, or void."""

import numpy as np

# Name, colour, group and Cityscapes' label id.
CLASSES = [
    ("road", (128, 64, 128), "", 7),
    ("sidewalk", (244, 35, 232), "", 8),
    ("building", (70, 70, 70), "", 11),
    ("wall", (102, 102, 156), "", 12),
    ("fence", (190, 153, 153), "", 13),
    ("pole", (153, 153, 153), "", 17),
    ("traffic light", (250, 170, 30), "", 19),
    ("traffic sign", (220, 220, 0), "", 20),
    ("vegetation", (107, 142, 35), "", 21),
    ("terrain", (152, 251, 152), "", 22),
    ("sky", (70, 130, 180), "", 23),
    ("person", (220, 20, 60), "human", 24),
    ("rider", (255, 0, 0), "human", 25),
    ("car", (0, 0, 142), "vehicle", 26),
    ("truck", (0, 0, 70), "vehicle", 27),
    ("bus", (0, 60, 100), "vehicle", 28),
    ("train", (0, 80, 100), "vehicle", 31),
    ("motorcycle", (0, 0, 230), "cycle", 32),
    ("bicycle", (119, 11, 32), "cycle", 33),
    ("ego vehicle", (45, 45, 30), "", 1),
]
(ROAD, SIDEWALK, BUILDING, WALL, FENCE, POLE, LIGHT, SIGN, VEGETATION, TERRAIN, SKY,
 PERSON, RIDER, CAR, TRUCK, BUS, TRAIN, MOTORCYCLE, BICYCLE, EGO) = range(len(CLASSES))  # fmt: skip
VOID = 255
GROUPS = ["human", "vehicle", "cycle"]

MEMBERS = np.zeros((256, len(CLASSES)), bool)  # the classes that each label allows
MEMBERS[: len(CLASSES)] = np.eye(len(CLASSES))


def one_of(*classes: int) -> int:
    """Give a set of classes the next free label."""
    label = int(MEMBERS.any(1).argmin())
    MEMBERS[label, list(classes)] = True
    return label


OUTSIDE = one_of(*range(EGO))  # in a photo that was taken on foot
SCENERY = one_of(*range(PERSON))
NO_OBJECT = one_of(*range(PERSON), EGO)
HUMAN = one_of(PERSON, RIDER)
VAN = one_of(CAR, TRUCK)
MINIBUS = one_of(CAR, BUS)
ROAD_VEHICLE = one_of(CAR, TRUCK, BUS)
FACADE = one_of(BUILDING, WALL)
GREEN = one_of(VEGETATION, TERRAIN)
SIGNAL = one_of(SIGN, LIGHT)
CYCLIST = one_of(RIDER, BICYCLE)

IN_GROUP = np.array([[group == own for _, _, own, _ in CLASSES] for group in GROUPS])
IS_OBJECT = IN_GROUP.any(0)
# Of each label: the group of its first class, and whether it rules out every object.
GROUP_OF = IN_GROUP.argmax(0)[MEMBERS.argmax(1)]
IS_BACKGROUND = MEMBERS.any(1) & ~(MEMBERS & IS_OBJECT).any(1)
