"""What a control without a name is taken to be called."""

from tests.support.cases import answers

GUESSES = {
    "<button @ data-tooltip-id=main data-tooltip-content=Archive></button>": "Archive",
    "<button @ data-bs-original-title='Add <b>row</b>' data-testid=x></button>": "Add row",
    "<button @ data-tooltip-place=top-end data-tip=true></button>": "",
    "<button @ matTooltip=Rename></button>": "Rename",
    "<button @><svg aria-hidden=true><title>Share</title></svg></button>": "Share",
    "<button @><svg><use href='/all.svg#icon-zoom-in' /></svg></button>": "zoom in",
    "<button @><svg><use xlink:href='#paperclip' /></svg></button>": "paperclip",
    "<button @><span title='Mark as read'></span></button>": "Mark as read",
    "<button @><img aria-hidden=true alt=Flag></button>": "Flag",
    "<button @><b aria-hidden=true>Skip</b></button>": "Skip",
    "<button @ data-testid=print-button></button>": "print",
    "<button @><svg data-testid=DeleteForeverIcon></svg></button>": "delete forever",
    "<button @ data-action='click->list#removeRow'></button>": "remove row",
    "<button @><i class='fa-solid fa-fw fa-2x fa-pull-left fa-trash'></i></button>": "trash",
    "<button @><svg class='octicon octicon-x'></svg></button>": "x",
    "<button @><i class='bi bi-arrow-left'></i></button>": "arrow left",
    "<button @ class='btn btn-icon icon-only'><i class=searchIcon></i></button>": "search",
    "<button @><i class=material-icons aria-hidden=true>more_vert</i></button>": "more vert",
    "<button @><ion-icon name=heart-outline></ion-icon></button>": "heart",
    "<button @><i class=fa-play hidden></i><i class=fa-pause></i></button>": "pause",
    "<button @><img alt='' src='/img/shopping_cart.3f9a1c.png?v=2'></button>": "shopping cart",
    "<button @><img alt='' src='data:image/png;base64,abcd'></button>": "",
    "<button @ style='background:url(/gear.svg)'></button>": "gear",
    "<button @ class='Modal_closeButton__x7Kq2'>×</button>": "modal close",
    "<button @ class='css-1q2w3e sc-bdVaJa flex items-center p-2 hover:copy'></button>": "",
    "<button @ id=nextPage></button>": "next page",
    "<button @ id=':r1:'></button>": "",
    "<button @ id=ember412></button>": "",
    "<input @ name='user[first_name]' value=Ann>": "user first name",
    "<div @ contenteditable><b aria-hidden=true title=Typed>typed</b></div>": "",
    "<a @ href='/account/order-history/12/?page=2'></a>": "order history",
    "<a @ href='https://www.example.com/harbour'></a>": "example.com harbour",
    "<a @ href='mailto:ann@example.com?subject=Hi'></a>": "mailto:ann@example.com",
    "<a @ href='#'></a>": "",
    "<a @ href='javascript:void(0)'></a>": "",
    "<a @ href='http://['></a>": "",
}


def test_the_best_hint_is_taken_and_noise_is_not(page, site):
    assert answers(page, site, GUESSES, "guessing.guess") == GUESSES
